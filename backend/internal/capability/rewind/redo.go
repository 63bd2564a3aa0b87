package rewind

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

// RedoRequest makes a new conversation as the one that it names was before a rewind.
type RedoRequest struct {
	change.Selection
	change.Ticks
	// Turn picks the rewind or withdrawal that hid this turn. With 0 it is the last one.
	Turn int `json:"turn,omitempty"`
	// FilesOnly makes no conversation. File and Force are as in Options.
	FilesOnly bool   `json:"filesOnly,omitempty"`
	File      string `json:"file,omitempty"`
	Force     bool   `json:"force,omitempty"`
	shown

	// newID is shared with the copies that the Engine plans from.
	newID *string
}

// Action implements change.Request.
func (RedoRequest) Action() string { return "redo" }

// Tracked gives a request whose NewID can be read once it is applied.
func (r RedoRequest) Tracked() *RedoRequest {
	r.newID = new(string)
	return &r
}

// NewID is nil unless the conversation was made.
func (r RedoRequest) NewID() *string { return jsonx.OrNull(jsonx.OrZero(r.newID)) }

// Redo declares the action.
var Redo = change.Action{Request: &RedoRequest{}, Plan: change.Typed(planRedo), Undo: undo, Traits: change.Traits{
	Concerns: change.Concerns{Input: true, Files: true},
}}

func planRedo(ctx context.Context, current *change.State, request RedoRequest) ([]*change.Item, error) {
	if len(request.IDs) != 1 {
		return nil, wording.New("request-bad", "key", "ids", "value", strings.Join(request.IDs, " "))
	}
	items := current.Select(request.Action(), request.IDs, nil)
	if item := items[0]; item.Status == change.Planned {
		item.Refuse(request.planItem(ctx, current, item))
	}
	return items, ctx.Err()
}

func (r RedoRequest) planItem(ctx context.Context, current *change.State, item *change.Item) error {
	c := item.Conversation
	if c.Problem != nil {
		return c.Problem.Why
	}
	log, _, err := surface.Read(ctx, c.Log)
	if err != nil {
		return err
	}
	rewind := log.FindRewind(r.Turn)
	switch {
	case rewind == nil && r.Turn != 0:
		return wording.New("redo-turn-not-rewound", "turn", strconv.Itoa(r.Turn))
	case rewind == nil:
		return wording.New("redo-no-rewind")
	case !r.FilesOnly:
		if err := r.planFork(ctx, current, item, rewind.Marker); err != nil {
			return err
		}
	}
	if r.WithFiles {
		redo, err := rollback.PlanRedo(ctx, current, c, int64(rewind.Seq), rewind.LastTurn, rewind.Forgotten)
		if err = cmp.Or(current.GuardQuiet(c), err); err != nil {
			return err
		}
		r.addFiles(item, redo, choice{r.Ticks, r.File, r.Force})
	}
	if !complete(current, item) && r.FilesOnly {
		item.Satisfy(wording.New("redo-no-files").Because(item.Why))
	}
	return nil
}

// planFork leaves the fork out of the journal: DSH makes it in one step, and asking again after a crash is enough.
func (r RedoRequest) planFork(ctx context.Context, current *change.State, item *change.Item, marker string) error {
	c, client := item.Conversation, current.Host.Bridge
	switch {
	case c.IsSubagent():
		return wording.New("redo-subagent")
	case client == nil:
		return wording.New("redo-not-connected")
	case !client.Can[bridge.CanFork]:
		return bridge.CanFork.Missing()
	case c.RealCwd == "":
		return wording.New("file-missing", "path", c.Header.Cwd)
	}
	item.Afterwards = func() error {
		id, err := client.Fork(context.WithoutCancel(ctx), c.ID, marker, numberedTitle(current.Conversations, c.Title))
		switch {
		case err == nil && r.newID != nil:
			*r.newID = id
		case err != nil && failAfterFiles(item):
			return wording.New("redo-files-only-done").Because(err)
		case err != nil:
			return wording.New("redo-not-made").Because(err)
		}
		return nil
	}
	return nil
}

// maxTitleBytes leaves room for the number within the 80 bytes that DSH keeps of a title.
const maxTitleBytes = 72

var titleNumber = lazy.Regexp(` \(\d{1,3}\)$`)

// numberedTitle tells a fork from its source in the way that DSH's page does.
func numberedTitle(all []*catalog.Conversation, title string) string {
	stem := titleNumber().ReplaceAllString(title, "")
	if stem = strings.ToValidUTF8(stem[:min(len(stem), maxTitleBytes)], ""); stem == "" {
		return ""
	}
	for n := 1; ; n++ {
		numbered := fmt.Sprintf("%s (%d)", stem, n)
		if !slices.ContainsFunc(all, func(c *catalog.Conversation) bool { return c.Title == numbered }) {
			return numbered
		}
	}
}
