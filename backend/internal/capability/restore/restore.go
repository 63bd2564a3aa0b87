// Package restore plans putting bin entries back. It never overwrites, and never adds a reason for DSH not to start.
package restore

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// An entry that is refused for one of these has no place in DSH to go back to.
const (
	ErrPresent        wording.Kind = "restore-present"
	ErrNoConversation wording.Kind = "restore-no-conversation"
)

// Request puts back entries of Keeper's bin, named by their own or their conversations' ids. An absolute path in
// place of an id names an entry that lies anywhere, which is only read.
type Request struct{ change.Selection }

// Action implements change.Request.
func (Request) Action() string { return change.Restore }

// Restore declares the action.
var Restore = change.Action{
	Request: &Request{}, Plan: change.Typed(planEntries), Traits: change.Traits{Concerns: change.Concerns{AnyPlace: true}, Restores: true},
}

type planner struct {
	*change.State
	// arriving gives the folders of the conversations that earlier items of this plan bring back, by id.
	arriving map[string]string
	// bringing gives those items.
	bringing map[string]*change.Item
	claimed  map[string]bool
	relinks  moves.History
	// moved gives the moves of those conversations, this plan's included.
	moved map[string]moves.History
}

func newPlanner(current *change.State) planner {
	// Without the record, everything goes back to where it came from.
	relinks, _ := state.ReadRelinks(current.Home)
	return planner{
		State: current, arriving: map[string]string{}, bringing: map[string]*change.Item{}, claimed: map[string]bool{},
		relinks: relinks, moved: map[string]moves.History{},
	}
}

func planEntries(ctx context.Context, current *change.State, request Request) ([]*change.Item, error) {
	entries := map[*change.Item]*bin.Entry{}
	folders, err := openFolders(ctx, current, request.IDs)
	if err != nil {
		return nil, err
	}
	items, err := folders.SelectEntries(request.Action(), folders.ids, func(item *change.Item, entry *bin.Entry) {
		entries[item] = entry
		folders.aim(item, entry)
	})
	slices.SortStableFunc(items, func(a, b *change.Item) int { return slices.Compare(turn(entries[a]), turn(entries[b])) })
	plans := newPlanner(current)
	for _, item := range items {
		if entry := entries[item]; entry != nil {
			plans.plan(ctx, item, entry)
			folders.remark(item, entry)
		}
	}
	return append(items, folders.refused...), cmp.Or(err, ctx.Err())
}

// turn brings back the latest delete first, from the top down, so that each position is in the list that it was
// taken from, and so that a subagent finds its parent. Snapshots need their conversation first.
func turn(entry *bin.Entry) []int64 {
	switch {
	case entry == nil || entry.Kind != bin.Conversation:
		return []int64{1}
	case len(entry.Members) == 0 || entry.Members[0].Place == nil:
		return []int64{-entry.DeletedAt}
	}
	return []int64{-entry.DeletedAt, int64(entry.Members[0].Place.Position)}
}

// WaitingSnapshots plans bringing back those of a conversation's snapshots that wait for an Undo.
func WaitingSnapshots(ctx context.Context, current *change.State, c *catalog.Conversation) []*change.Item {
	entries, _ := current.Bin()
	var request Request
	for _, entry := range entries {
		if entry.ID == c.ID && entry.WaitUntil > 0 {
			request.IDs = append(request.IDs, entry.Entry)
		}
	}
	items, _ := planEntries(ctx, current, request)
	return items
}

func (p planner) plan(ctx context.Context, item *change.Item, entry *bin.Entry) {
	if item.Refuse(entry.Verify(ctx), p.GuardStore(), p.GuardFinished(entry.ID)) {
		return
	}
	unpack := &change.Unpack{Parts: slices.Clone(entry.Parts)}
	switch entry.Kind {
	case bin.Conversation:
		item.Refuse(p.GuardRegistry(), p.GuardListed(), p.guardConversations(entry))
		p.regroup(item, entry, p.follow(item, entry, unpack))
		p.BringLabels(item, entry.Members)
	case bin.Snapshots:
		item.Refuse(p.aimSnapshots(entry, unpack))
		if item.AnyState = p.Find(entry.ID) != nil; !item.AnyState {
			// Alone, they would make the conversation's folder, and so stand in its way.
			item.Precondition = change.Behind(ErrNoConversation.New(), p.bringing[entry.ID])
		}
	case bin.Cleanup:
		records, err := entry.Records()
		unpack.Ghosts = len(records) > 0
		item.Refuse(err, p.aimLeftovers(entry, unpack))
	case bin.Attachments:
		p.planAttachments(item, entry)
		return
	case bin.Generations:
		item.AnyState = true
		item.Refuse(p.aimGenerations(entry, unpack))
	case bin.Repair:
		p.undoRepair(item, entry)
		return
	case bin.Rollback, bin.Files:
		p.planFilesAlone(item, entry)
		return
	default:
		item.Skip(wording.New("entry-foreign", "path", entry.Dir))
	}
	for _, part := range unpack.Parts {
		item.Refuse(p.guardFree(p.Home.Join(part.Origin)))
	}
	if item.Status != change.Planned {
		return
	}
	if len(change.StepOf[change.Arrivals](item)) == 0 {
		item.Set(unpack)
	}
	p.planFiles(item, entry)
	for _, part := range unpack.Parts {
		p.claimed[p.Home.Join(part.Origin)] = true
		if entry.Kind == bin.Conversation {
			p.arriving[part.ID], p.bringing[part.ID] = p.Home.Join(part.Origin), item
		}
	}
}

func (p planner) guardFree(path string) error {
	if err := p.GuardPath(path); err != nil {
		return err
	}
	if fsx.Exists(path) || p.claimed[path] {
		return wording.New("restore-taken", "path", path)
	}
	return nil
}

// guardConversations judges each folder by the log in it, not by what the manifest says of it.
func (p planner) guardConversations(entry *bin.Entry) error {
	inEntry := map[string]bool{}
	for _, part := range entry.Parts {
		place := p.Home.Join(part.Origin)
		project := filepath.Dir(place)
		if filepath.Dir(project) != p.Home.Sessions() || !layout.IsProject(filepath.Base(project)) {
			return wording.New("path-outside", "path", place, "root", p.Home.Sessions())
		}
		folder := catalog.Inspect(p.Home, entry.Path(part), place)
		id := cmp.Or(folder.Header.ID, part.ID)
		stops := wording.New("restore-stops-dsh")
		switch {
		case p.Find(id) != nil || p.arriving[id] != "":
			return ErrPresent.New("id", id)
		case inEntry[id]:
			return stops.Because(wording.New("log-duplicate", "path", entry.Path(entry.Parts[0]), "other", entry.Path(part)))
		case folder.Log == "":
			return wording.New("entry-incomplete", "path", entry.Path(part))
		case folder.Fault != nil && folder.Fault.StopsDSH:
			return stops.Because(folder.Fault.Why)
		case !p.HasEncodingOf(folder):
			return stops.Because(wording.New("log-other-encoding", "path", folder.Log))
		}
		inEntry[id] = true
	}
	return nil
}

// regroup gives each its position again, in the workspace of the folder that it follows to, if there is one.
func (p planner) regroup(item *change.Item, entry *bin.Entry, folder string) {
	if item.Status != change.Planned {
		return
	}
	item.Subagents = max(len(entry.Members)-1, 0)
	for _, member := range entry.Members {
		if member.Place != nil && folder != "" {
			place := *member.Place
			place.Path, member.Place = folder, &place
		}
		if member.Place != nil && p.Registry.WorkspaceFor(member.Place) != nil {
			item.AddEdits(registry.Edit{Op: registry.Attach, ID: member.ID, Place: member.Place})
		} else if member.Place != nil {
			item.Why = wording.New("restore-no-workspace", "workspace", member.Place.Title)
		}
		item.AddEdits(member.Flags()...)
	}
}

// aimSnapshots sends them to where the conversation is now.
func (p planner) aimSnapshots(entry *bin.Entry, unpack *change.Unpack) error {
	dir := p.arriving[entry.ID]
	if c := p.Find(entry.ID); c != nil {
		dir = c.Dir
	}
	switch {
	case len(unpack.Parts) != 1:
		return wording.New("entry-incomplete", "path", entry.Dir)
	case dir == "":
		return ErrNoConversation.New()
	}
	unpack.Parts[0].Origin = p.Relative(filepath.Join(dir, snapshot.FolderName))
	return nil
}

// aimLeftovers passes over an empty folder whose name is in use again: there is nothing in it to bring back.
func (p planner) aimLeftovers(entry *bin.Entry, unpack *change.Unpack) error {
	unpack.Parts = slices.DeleteFunc(unpack.Parts, func(part bin.Part) bool {
		return fsx.IsEmpty(entry.Path(part)) && fsx.Exists(p.Home.Join(part.Origin))
	})
	for _, part := range unpack.Parts {
		if catalog.MayHoldLog(entry.Path(part)) || catalog.IsLogLike(filepath.Base(part.Origin)) {
			return wording.New("entry-altered", "path", entry.Path(part))
		}
	}
	return nil
}
