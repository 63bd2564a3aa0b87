package transfer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// restorer shows a backup to the importer as an export.
type restorer struct {
	*importer
	from    *backup.Backup
	folders map[string][]backup.File
	// attachmentsOf has those that the home lacks, by the hash that a log cites.
	attachmentsOf map[string][]backup.File
}

// weighed is a conversation of the backup beside the home's.
type weighed struct {
	stays bool
	// newer counts the turns that only the home has.
	newer int
	cited []string
	err   error
	// unsound says that the backup's copy cannot be read, or that DSH would refuse it as it is.
	unsound bool
}

// FromBackup plans bringing conversations in from a backup. One that DSH has is replaced, and kept in the bin.
func FromBackup(ctx context.Context, current *change.State, from *backup.Backup, wish backup.Wish) ([]*change.Item, error) {
	r := &restorer{from: from, folders: from.Folders(), attachmentsOf: map[string][]backup.File{}, importer: &importer{
		State: current, action: wish.Action, compressed: wish.Compressed, arriving: map[string]bool{},
		request: ImportRequest{Folder: wish.Folder, Folders: wish.Folders},
		archive: &archive{
			lazyFile: &lazyFile{path: string(from.Set)}, members: map[string]*member{}, index: index{Files: map[string]bin.Checksum{}},
		},
	}}
	for name, file := range from.File {
		if steps := strings.Split(name, "/"); len(steps) > 4 && isAttachment(name, steps[4]) && !fsx.Exists(current.Home.Join(name)) {
			r.attachmentsOf[steps[4]] = append(r.attachmentsOf[steps[4]], file)
		}
	}
	weights := make([][]weighed, len(wish.Families))
	if err := fsx.OnAllCores(ctx, len(weights), func(i int) {
		for place, c := range wish.Families[i] {
			weights[i] = append(weights[i], r.weigh(ctx, c, wish.GoBack && place == 0))
		}
	}); err != nil {
		return nil, err
	}
	var items []*change.Item
	for i, family := range wish.Families {
		items = append(items, r.planKin(ctx, family, weights[i])...)
	}
	return items, ctx.Err()
}

// planKin gives an unsound subagent an item of its own, so that it keeps nothing else from coming back.
func (r *restorer) planKin(ctx context.Context, family []backup.Conversation, weights []weighed) []*change.Item {
	var apart []*change.Item
	together, theirs := slices.Clone(family[:1]), slices.Clone(weights[:1])
	for i := 1; i < len(family); i++ {
		switch {
		case !weights[i].unsound:
		case r.Find(family[i].ID) != nil:
			weights[i].stays = true
		default:
			apart = append(apart, r.planFamily(ctx, family[i:i+1], weights[i:i+1]))
			continue
		}
		together, theirs = append(together, family[i]), append(theirs, weights[i])
	}
	return append([]*change.Item{r.planFamily(ctx, together, theirs)}, apart...)
}

// weigh replaces what the home has only to mend it with no loss, unless the user asked to go back to this very one.
func (r *restorer) weigh(ctx context.Context, c backup.Conversation, goBack bool) (w weighed) {
	present, file := r.Find(c.ID), r.from.File[c.Log]
	if present != nil && present.Fault != nil && (present.Fault.Unreadable || present.TooNew()) {
		return weighed{err: present.Fault.Why}
	}
	if present != nil && present.Problem == nil && present.Stamp.Size == file.Bytes {
		sum, _ := fsx.Hash(present.Log)
		w.stays = sum == file.SHA256
	}
	if w.stays && len(r.attachmentsOf) == 0 {
		return w
	}
	kept, err := r.from.ReadLog(ctx, c, r.Upgraded, func(line []byte) { w.cited = append(w.cited, citedIn(line)...) })
	if w.err, w.unsound = err, err != nil || c.Damaged || !kept.IsSound(); err != nil || present == nil || w.stays {
		return w
	}
	now, err := backup.ReadLog(ctx, present.Log, r.Upgraded)
	if w.err = err; err != nil {
		return w
	}
	w.newer = kept.Lacks(now)
	mends := kept.Fault == nil && (now.Fault != nil || present.Header.ID == "" || now.Lacks(kept) > 0)
	w.stays = !goBack && (w.newer > 0 || !mends)
	return w
}

func (r *restorer) planFamily(ctx context.Context, family []backup.Conversation, weights []weighed) *change.Item {
	top := family[0]
	refused := &change.Item{ID: top.ID, Title: top.Title, Action: r.action, Status: change.Planned}
	from := entry{
		Manifest: bin.Manifest{ID: top.ID, Title: top.Title, Workspace: top.Workspace, Subagent: top.Subagent, Files: map[string]bin.Checksum{}},
		folder:   ".", names: map[string][]string{}, backup: r.from.ID, stays: map[string]bool{}, goesBack: map[string]bool{},
	}
	var remarks []*wording.Reason
	for i, c := range family {
		from.Parts = append(from.Parts, bin.Part{Name: path.Dir(c.Log), ID: c.ID})
		from.Members = append(from.Members, bin.Member{
			ID: c.ID, Cwd: c.Cwd, Archived: c.Archived, Pinned: c.Pinned, Favorite: c.Favorite, Locked: c.Locked, Labels: c.Labels,
		})
		if from.stays[c.ID], from.goesBack[c.ID] = weights[i].stays, weights[i].newer > 0; !weights[i].stays {
			refused.Refuse(weights[i].err, r.addLogs(ctx, &from, c))
			from.records = append(from.records, c.Listing...)
		}
		if leftOut := r.addAttachments(ctx, &from, weights[i].cited); leftOut != nil {
			remarks = []*wording.Reason{wording.New("backup-attachment-left-out"), leftOut}
		}
	}
	newer := strconv.Itoa(weights[0].newer)
	switch {
	case refused.Status != change.Planned:
		return withBetter(refused, top)
	case len(from.Attachments) > 0, slices.ContainsFunc(weights, func(w weighed) bool { return !w.stays }):
	case r.BringLabels(refused, from.Members):
		if refused.AnyState = true; refused.Status == change.Planned {
			refused.Why = wording.New("backup-only-labels")
		}
		return refused
	case weights[0].newer > 0:
		return refused.Satisfy(wording.New("backup-has-newer", "count", newer))
	default:
		return refused.Satisfy(wording.New("backup-has-all"))
	}
	item := r.plan(ctx, from)
	if item.Conversation = r.Find(top.ID); item.Status != change.Planned {
		return withBetter(item, top)
	}
	switch {
	case weights[0].stays:
		remarks = append(remarks, wording.New("backup-only-missing"))
	case weights[0].newer > 0:
		remarks = append(remarks, wording.New("backup-loses-turns", "count", newer))
	case item.Conversation != nil:
		remarks = append(remarks, wording.New("backup-replaces"))
	}
	item.Remark(remarks...)
	return withBetter(item, top)
}

// withBetter ends an item's reason with the backup that has more of its conversation.
func withBetter(item *change.Item, c backup.Conversation) *change.Item {
	if len(c.BetterIn) == 0 {
		return item
	}
	var sentences []*wording.Reason
	for why := item.Why; why != nil; why = why.Cause {
		sentences = append(sentences, why)
	}
	item.Why = wording.New("backup-better-in", "backup", c.BetterIn[len(c.BetterIn)-1])
	item.Remark(sentences...)
	return item
}

func (r *restorer) offer(file backup.File) bin.Checksum {
	sum := bin.Checksum{Bytes: file.Bytes, SHA256: file.SHA256}
	open := func() (io.ReadCloser, error) { return r.from.Read(file) }
	r.archive.members[file.Path], r.archive.index.Files[file.Path] = &member{uint64(file.Bytes), time.Unix(0, file.Modified), open}, sum
	return sum
}

// addLogs takes only what a conversation's folder may gain, whatever else the backup lists there.
func (r *restorer) addLogs(ctx context.Context, from *entry, c backup.Conversation) error {
	if _, isLog := sessionlog.ParseName(path.Base(c.Log)); !isLog {
		return sessionlog.ErrOnlyCopy.New("path", filepath.Join(r.from.Set.Latest(), c.Log))
	}
	folder := path.Dir(c.Log)
	for _, file := range r.folders[folder] {
		name := path.Base(file.Path)
		if _, isLog := sessionlog.ParseName(name); !isLog && name != moves.RecordFile {
			continue
		}
		// The log has been read already.
		if file.Path != c.Log {
			if err := r.from.Copy(ctx, io.Discard, file); err != nil {
				return err
			}
		}
		from.names[folder], from.Files[file.Path] = append(from.names[folder], name), r.offer(file)
	}
	return nil
}

// addAttachments leaves out a damaged one, since the conversation is worth more.
func (r *restorer) addAttachments(ctx context.Context, from *entry, cited []string) (leftOut *wording.Reason) {
	slices.Sort(cited)
	for _, hash := range slices.Compact(cited) {
		for _, file := range r.attachmentsOf[hash] {
			if slices.Contains(from.Attachments, file.Path) {
				continue
			}
			if !isAttachment(file.Path, file.SHA256) {
				leftOut = wording.New("backup-was-unreadable", "name", file.Path)
				continue
			}
			if err := r.from.Copy(ctx, io.Discard, file); err != nil {
				leftOut = wording.Of(err)
				continue
			}
			r.offer(file)
			from.Attachments = append(from.Attachments, file.Path)
		}
	}
	return leftOut
}

// placed gives the home's conversation with this id, if its header says where it belongs.
func (p *importer) placed(id string) *catalog.Conversation {
	if c := p.Find(id); c != nil && c.Header.ID == id {
		return c
	}
	return nil
}

// makeRoom plans moving into the bin what a member of a backup replaces. One that DSH has keeps its present folder.
func (p *importer) makeRoom(item *change.Item, from entry, cwd string, member bin.Member, move moves.Move) moves.Move {
	if placed := p.placed(member.ID); placed != nil {
		move = moves.Move{From: placed.Header.Cwd, To: placed.Header.Cwd}
	} else if cwd == from.Members[0].Cwd && filepath.IsAbs(member.Cwd) {
		move.To = member.Cwd
	}
	place := p.Home.SessionFolder(move.To, member.ID)
	var folders []*catalog.Folder
	if c := p.Find(member.ID); c != nil {
		folders = c.Folders()
		item.NeedsStopped = item.NeedsStopped || c.Problem != nil && c.Problem.StopsDSH
		item.Set(change.DropCache{IDs: append(change.StepOf[change.DropCache](item).IDs, c.ID), KeepsLog: true})
		if c.Running {
			item.Refuse(change.Busy(c))
		}
	}
	if fsx.Exists(place) && !slices.ContainsFunc(folders, func(folder *catalog.Folder) bool { return folder.Dir == place }) {
		if folders = append(folders, &catalog.Folder{Dir: place}); catalog.MayHoldLog(place) {
			item.Refuse(wording.New("restore-taken", "path", place))
		}
	}
	for _, folder := range folders {
		pack := cmp.Or(change.StepOf[*change.Pack](item), &change.Pack{
			Kind: bin.Repair, Backup: from.backup, ID: from.ID, Title: from.Title, Cwd: cwd, DeletedAt: p.Now.UnixMilli(),
		})
		pack.Parts = append(pack.Parts, bin.Part{Origin: p.Relative(folder.Dir), ID: member.ID})
		item.Holds = append(item.Holds, change.Hold{ID: member.ID, Dir: p.Relative(folder.Dir), Format: folder.Format()})
		item.Set(pack, change.Dispose(change.ToBin))
		item.Refuse(p.GuardPath(folder.Dir))
	}
	return move
}

// carryOver gives a restored folder the record of moves of the one that it replaces. Snapshots and the like come along
// too, unless some are of turns that it no longer has.
func (p *importer) carryOver(from entry, id, dir string) error {
	c := p.Find(id)
	if c == nil {
		return nil
	}
	entries, err := os.ReadDir(c.Dir)
	for _, one := range entries {
		name := one.Name()
		comes := !from.goesBack[id] && !catalog.IsLogLike(name) && name != moves.LeaseFile
		if name == moves.RecordFile {
			_, broken := moves.Read(c.Dir)
			comes = broken == nil
		}
		if comes && !fsx.IsLinkMode(one.Type()) {
			err = errors.Join(err, p.Home.Writer.CopyTree(filepath.Join(c.Dir, name), filepath.Join(dir, name)))
		}
	}
	return err
}
