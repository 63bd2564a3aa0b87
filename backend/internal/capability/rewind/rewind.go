// Package rewind plans undo, withdraw, and edit and resend.
package rewind

import (
	"cmp"
	"context"
	"strconv"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Planner is handed the means to work out how files go back.
type Planner struct {
	// Files fills in an item's files, their steps, and a remark on what they do not cover. They go back to just before
	// the event with the number from.
	Files func(ctx context.Context, scene *change.Scene, request change.Request, item *change.Item, from int) error
}

// Plan gives the one item of a rewind.
func (p Planner) Plan(ctx context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	asked := request.Rewind
	if asked == nil || len(request.IDs) != 1 {
		return nil, wording.New("request-bad", "key", "rewind", "value", "")
	}
	if asked.Only && asked.FilesOnly || asked.Resend != nil && (asked.Only || asked.FilesOnly) {
		return nil, wording.New("rewind-bad-mix")
	}
	items := scene.Select(request, nil)
	if item := items[0]; item.Status == change.Planned {
		item.Refuse(p.plan(ctx, scene, request, item))
	}
	return items, ctx.Err()
}

func (p Planner) plan(ctx context.Context, scene *change.Scene, request change.Request, item *change.Item) error {
	c, asked, steps := item.Conversation, request.Rewind, &item.Steps
	if c.Problem != nil {
		return c.Problem.Why
	}
	if err := cmp.Or(scene.GuardQuiet(c), scene.GuardPath(c.Log), planResend(ctx, scene, asked.Resend, item)); err != nil {
		return err
	}
	from, err := planMarker(ctx, scene, asked, item)
	if err == nil && request.WithFiles && !asked.Only {
		err = p.Files(ctx, scene, request, item, from)
	}
	if err != nil {
		return err
	}
	if len(steps.Files) > 0 {
		steps.To = change.ToBin
		steps.Pack = &bin.Manifest{Kind: bin.Rollback, ID: c.ID, Title: c.Title, Cwd: c.Header.Cwd, DeletedAt: scene.Now.UnixMilli()}
	}
	// What is left for any state is a resend alone, which has already found its bridge.
	if steps.NeverQueued, steps.AnyState = true, steps.Append == nil && len(steps.Files) == 0; !steps.AnyState {
		steps.Holds = scene.HoldsOfKin(c)
	}
	switch {
	case steps.Append != nil:
		remark(steps.Append, item)
	case asked.Resend != nil:
	case len(steps.Files) > 0 && !asked.FilesOnly:
		item.Why = wording.New("rewind-files-left").Because(item.Why)
	case len(steps.Files) > 0:
	case asked.FilesOnly:
		item.Satisfy(wording.New("rewind-no-files").Because(item.Why))
	default:
		item.Satisfy(wording.New("rewind-already").Because(item.Why))
	}
	return nil
}

// planMarker gives the number of the event to go back before. It adds no step if
// the model has already forgotten all that it is asked to, and no input waits.
func planMarker(ctx context.Context, scene *change.Scene, asked *change.Rewind, item *change.Item) (from int, err error) {
	c := item.Conversation
	fold, end, err := surface.Read(ctx, c.Log)
	if err != nil {
		return 0, err
	}
	point, err := fold.Locate(asked.Turn, asked.Message)
	if err != nil || asked.FilesOnly {
		return fold.Seq(point), err
	}
	if err := fold.Refusal(scene.Upgraded); err != nil {
		return 0, err
	}
	if c.IsSubagent() && !scene.Host.Stopped {
		return 0, wording.New("rewind-subagent")
	}
	// Mending drops bytes, which is left to DSH. A connected one does it as it loads the log.
	if end.Torn && scene.Host.Stopped {
		return 0, wording.New("rewind-torn")
	}
	if asked.Only {
		point.Message = ""
	}
	marker := &change.Append{ID: c.ID, Dir: scene.Relative(c.Dir), Point: point, Only: asked.Only}
	for _, queued := range fold.Queued(point, asked.Only) {
		if marker.Cancels = append(marker.Cancels, queued.ID); queued.IsPrompt() {
			marker.Queued = append(marker.Queued, queued)
		}
	}
	cut, err := fold.Cut(point, asked.Only, scene.Now.UnixMilli(), marker.Cancels...)
	if cut != nil {
		marker.Marker, marker.Turns, marker.LaterTurns, item.Steps.Append = cut.Marker, cut.Turns, cut.LaterTurns, marker
		marker.PlanMode = cut.PlanMode
	}
	return fold.Seq(point), err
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
