// Package rewind plans undo, withdraw, edit and resend, redo, and putting a version of a file back.
package rewind

import (
	"cmp"
	"context"
	"strconv"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Name is the name of the action.
const Name = "rewind"

// Request undoes, withdraws or resends in the one conversation that it names.
type Request struct {
	change.Selection
	change.Ticks
	Rewind *Options `json:"rewind,omitempty"`
	shown
}

// Action implements change.Request.
func (Request) Action() string { return Name }

// Options say where a conversation goes back to: just before a human message or, without one, before a turn.
type Options struct {
	Turn    int    `json:"turn,omitempty"`
	Message string `json:"message,omitempty"`
	// Only withdraws that one turn. Later turns stay, and so do all files unless TurnFiles takes its changes out of them.
	Only      bool `json:"only,omitempty"`
	TurnFiles bool `json:"turnFiles,omitempty"`
	// FilesOnly leaves the conversation as it is.
	FilesOnly bool `json:"filesOnly,omitempty"`
	// File leaves out every file but the one with this whole path.
	File string `json:"file,omitempty"`
	// Force ticks every file that may be ticked.
	Force bool `json:"force,omitempty"`
	// Resend is sent once the conversation has gone back.
	Resend *Resend `json:"resend,omitempty"`
}

// Resend is the message that takes the place of the rewound ones.
type Resend struct {
	Text        string              `json:"text"`
	Attachments []bridge.Attachment `json:"attachments"`
}

// Rewind declares the action.
var Rewind = change.Action{Request: &Request{}, Plan: change.Typed(plan), Undo: undo, Traits: change.Traits{
	Concerns: change.Concerns{Input: true, Files: true}, RemovesEmptiedFolders: true, CoversInherited: true,
}}

// undoRequest restores the bin entry that holds the files as they were before the rewind.
type undoRequest struct{ change.Selection }

func (undoRequest) Action() string { return change.Restore }

// undo brings back the files. Nothing brings back the model's memory.
func undo(items []*change.Item) change.Request {
	if len(items) == 0 || items[0].Status != change.Done || change.StepOf[*change.Pack](items[0]) == nil {
		return nil
	}
	return &undoRequest{change.Selection{IDs: []string{change.StepOf[*change.Pack](items[0]).Entry}}}
}

// plan gives the one item of a rewind.
func plan(ctx context.Context, current *change.State, request Request) ([]*change.Item, error) {
	asked := request.Rewind
	if asked == nil || len(request.IDs) != 1 {
		return nil, wording.New("request-bad", "key", "rewind", "value", "")
	}
	if asked.Only && asked.FilesOnly && !asked.TurnFiles || asked.Resend != nil && (asked.Only || asked.FilesOnly) {
		return nil, wording.New("rewind-bad-mix")
	}
	items := current.Select(request.Action(), request.IDs, nil)
	if item := items[0]; item.Status == change.Planned {
		item.Refuse(planItem(ctx, current, request, item))
	}
	return items, ctx.Err()
}

func planItem(ctx context.Context, current *change.State, request Request, item *change.Item) error {
	c, asked := item.Conversation, request.Rewind
	if c.Problem != nil {
		return c.Problem.Why
	}
	if err := cmp.Or(current.GuardQuiet(c), current.GuardPath(c.Log), planResend(ctx, current, asked.Resend, item)); err != nil {
		return err
	}
	from, turn, err := planMarker(ctx, current, asked, item)
	if err == nil && request.WithFiles && (!asked.Only || asked.TurnFiles) {
		err = planFiles(ctx, current, request, item, from, turn)
	}
	if err != nil {
		return err
	}
	marker, hasFiles := change.StepOf[*change.Append](item), len(change.StepOf[change.FileChanges](item)) > 0
	// A resend alone has no step, and has already found its bridge.
	complete(current, item)
	switch {
	case marker != nil:
		remark(marker, item)
	case asked.Resend != nil:
	case hasFiles && !asked.FilesOnly:
		item.Why = wording.New("rewind-files-left").Because(item.Why)
	case hasFiles:
	case asked.FilesOnly:
		item.Satisfy(wording.New("rewind-no-files").Because(item.Why))
	default:
		item.Satisfy(wording.New("rewind-already").Because(item.Why))
	}
	return nil
}

// complete has the bin keep what an item's file steps replace, and holds its conversations if it changes a log or a
// file. It says whether it does.
func complete(current *change.State, item *change.Item) (changes bool) {
	c := item.Conversation
	if len(change.StepOf[change.FileChanges](item)) > 0 {
		pack := &change.Pack{Kind: bin.Rollback, ID: c.ID, Title: c.Title, Cwd: c.Header.Cwd, DeletedAt: current.Now.UnixMilli()}
		item.Set(pack, change.Dispose(change.ToBin))
	}
	if item.NeverQueued, item.AnyState = true, len(item.Steps) == 0; !item.AnyState {
		item.Holds = current.HoldsOfKin(c)
	}
	return !item.AnyState
}

// planMarker gives the number of the event to go back before, and its turn. It adds no step if
// the model has already forgotten all that it is asked to, and no input waits.
func planMarker(ctx context.Context, current *change.State, asked *Options, item *change.Item) (from, turn int, err error) {
	c := item.Conversation
	fold, end, err := surface.Read(ctx, c.Log)
	if err != nil {
		return 0, 0, err
	}
	point, err := fold.Locate(asked.Turn, asked.Message)
	if asked.Only {
		point.Message = ""
	}
	if err != nil || asked.FilesOnly {
		return fold.Seq(point), point.Turn, err
	}
	if err := fold.Refusal(current.Upgraded); err != nil {
		return 0, 0, err
	}
	if c.IsSubagent() && !current.Host.Stopped {
		return 0, 0, wording.New("rewind-subagent")
	}
	// Repairing drops bytes, which is left to DSH. A connected one does it as it loads the log.
	if end.Torn && current.Host.Stopped {
		return 0, 0, wording.New("rewind-torn")
	}
	marker := &change.Append{ID: c.ID, Dir: current.Relative(c.Dir), Point: point, Only: asked.Only}
	for _, queued := range fold.Queued(point, asked.Only) {
		if marker.Cancels = append(marker.Cancels, queued.ID); queued.IsPrompt() {
			marker.Queued = append(marker.Queued, queued)
		}
	}
	cut, err := fold.Cut(point, asked.Only, current.Now.UnixMilli(), marker.Cancels...)
	if cut != nil {
		marker.Marker, marker.Turns, marker.LaterTurns, marker.PlanMode = cut.Marker, cut.Turns, cut.LaterTurns, cut.PlanMode
		item.Set(marker)
	}
	return fold.Seq(point), point.Turn, err
}

// remark says what else goes with a marker, and what it does not prevent.
func remark(marker *change.Append, item *change.Item) {
	if marker.Only {
		item.Why = wording.New("rewind-branch").Because(item.Why)
	}
	if marker.PlanMode {
		item.Why = wording.New("rewind-plan-mode").Because(item.Why)
	}
	if len(marker.Queued) > 0 {
		item.Why = wording.New("rewind-queued", "count", strconv.Itoa(len(marker.Queued))).Because(item.Why)
	}
}
