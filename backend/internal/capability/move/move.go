// Package move plans giving conversations another folder: moving them to a workspace, or following one that moved.
package move

import (
	"bytes"
	"context"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Request moves conversations, with their subagents, to the workspace of a folder.
type Request struct {
	change.Selection
	change.Ticks
	Folder string `json:"folder,omitempty"`
}

// Action implements change.Request.
func (Request) Action() string { return "move" }

// Move declares the action.
var Move = change.Action{Request: &Request{}, Plan: change.Typed(planMove), Traits: change.Traits{
	Concerns:              change.Concerns{Input: true, Files: true, Marks: []change.Mark{change.MarkLocked}, NeedsMarks: true},
	RemovesEmptiedFolders: true,
}}

func planMove(ctx context.Context, current *change.State, request Request) ([]*change.Item, error) {
	items := current.Select(request.Action(), request.IDs, nil)
	target, targetErr := workspaceAt(current, request.Folder)
	files := fileMover{ticks: request.Ticks, arriving: map[string]string{}}
	for _, item := range items {
		c := item.Conversation
		if item.Refuse(current.GuardRegistry(), targetErr) || followsOwner(item, items) || item.Refuse(current.GuardMove(c)) {
			continue
		}
		if c.Workspace == target && c.RealCwd == target.Path {
			item.Satisfy(wording.New("move-already", "workspace", target.Title))
			continue
		}
		var travelling []string
		if request.WithFiles && c.RealCwd != target.Path {
			written, err := rollback.Written(ctx, current, c)
			if err != nil {
				item.Skip(wording.New("written-unknown").Because(err))
				continue
			}
			travelling = files.plan(item, written, target.Path)
		}
		own := moves.Move{From: c.Header.Cwd, To: target.Path}
		moveOf := func(cwd string) moves.Move {
			return moves.Move{From: cwd, To: own.Follow(cwd), Files: relativeTo(cwd, travelling)}
		}
		if !item.Refuse(relocate(current, item, moveOf)) {
			item.Set(change.Edits{{Op: registry.Attach, ID: c.ID, Place: target.Top()}})
			item.Why = staysBehind(ctx, c, target.Path)
		}
	}
	return items, ctx.Err()
}

func workspaceAt(current *change.State, folder string) (*registry.Workspace, error) {
	path, err := change.RealFolder(folder)
	if err != nil {
		return nil, err
	}
	if workspace := current.Registry.ByPath(path); workspace != nil {
		return workspace, nil
	}
	return nil, wording.New("move-no-workspace", "path", folder)
}

// followsOwner takes a subagent out of the plan: it moves with its conversation, or not at all.
func followsOwner(item *change.Item, items []*change.Item) bool {
	owners := item.Conversation.Owners()
	if len(owners) == 0 {
		return item.Conversation.IsSubagent() && item.Refuse(wording.New("move-subagent"))
	}
	top := owners[len(owners)-1]
	if at := slices.IndexFunc(items, func(other *change.Item) bool { return other.Conversation == top }); at >= 0 && !top.IsSubagent() {
		item.Within = items[at]
	} else {
		item.Skip(wording.New("move-subagent"))
	}
	return true
}

// relocate adds the steps that give a conversation and its subagents the folders that moveOf has for their own.
func relocate(current *change.State, item *change.Item, moveOf func(cwd string) moves.Move) error {
	c := item.Conversation
	for _, member := range c.Family() {
		move := moveOf(member.Header.Cwd)
		if move.At = current.Now.UnixMilli(); move.From == move.To {
			continue
		}
		if err := guardPlace(current, member, move.To); err != nil {
			return err
		}
		dir := current.Relative(member.Dir)
		item.Holds = append(item.Holds, change.Hold{ID: member.ID, Dir: dir, Format: member.Format()})
		item.AddArrival(change.Arrival{
			ID: member.ID, From: dir, Place: current.Relative(current.Home.SessionFolder(move.To, member.ID)), Move: move,
		})
		if member != c {
			item.Subagents++
		}
	}
	return nil
}

func guardPlace(current *change.State, c *catalog.Conversation, cwd string) error {
	place := current.Home.SessionFolder(cwd, c.ID)
	// Damage after the header moves along as it is.
	if c.Problem != nil && (c.Fault != nil || len(c.Copies) > 0) {
		return wording.New("move-damaged").Because(c.Problem.Why)
	}
	for _, path := range []string{c.Dir, place} {
		if err := current.GuardPath(path); err != nil {
			return err
		}
	}
	// Two folders can have one project key, and then the conversation takes its own place.
	own, _ := os.Stat(c.Dir)
	if there, err := os.Stat(place); err == nil && !os.SameFile(own, there) {
		return wording.New("restore-taken", "path", place)
	}
	return nil
}

// staysBehind warns of a directory change in the log, which DSH may follow instead of the header. Format 0 has none.
func staysBehind(ctx context.Context, c *catalog.Conversation, cwd string) *wording.Reason {
	var last string
	if c.Format() > 0 {
		_, _ = sessionlog.Scan(ctx, c.Log, sessionlog.Cursor{}, func(line []byte) error {
			if bytes.Contains(line, []byte(`/change"`)) {
				if kind := gjson.GetBytes(line, "type").Str; kind == "working-directory/change" || kind == "workspace-root/change" {
					last = gjson.GetBytes(line, "data.cwd").Str
				}
			}
			return nil
		})
	}
	if _, inside := moves.Below(cwd, last); inside || !fsx.Exists(last) {
		return nil
	}
	return wording.New("move-stays-behind", "path", last)
}
