package window

import (
	"context"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/checkpoints"
	"dsh-keeper/backend/internal/capability/history"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// History shows what conversations did to files, redoes what was rewound, and looks after checkpoints.
type History struct{ shell *Shell }

// Changes lists the files that a conversation or one of its turns changed.
func (y *History) Changes(query history.Query) (history.Changes, error) {
	return withHome(y.shell, func(h *home) (history.Changes, error) { return h.service.History.Changes(h.ctx, query) })
}

// Count gives the number of files that a conversation and each of its turns changed.
func (y *History) Count(id string) (history.Counts, error) {
	const mostOnACard = 20
	return withHome(y.shell, func(h *home) (history.Counts, error) { return h.service.History.Count(h.ctx, id, mostOnACard) })
}

// Versions lists a file's versions.
func (y *History) Versions(path string) (history.Versions, error) {
	return withHome(y.shell, func(h *home) (history.Versions, error) { return h.service.History.Versions(h.ctx, path) })
}

// Compare gives the diff from one version of a file to another, which are known from the conversations with these ids.
func (y *History) Compare(path, from, to string, ids []string) (history.Comparison, error) {
	return withHome(y.shell, func(h *home) (history.Comparison, error) {
		return h.service.History.Compare(h.ctx, path, from, to, ids...)
	})
}

// Preview plans a rewind, a redo or the restoring of a version, with each file's diff.
func (y *History) Preview(envelope change.Envelope) (RewindPreview, error) {
	return withHome(y.shell, func(h *home) (RewindPreview, error) {
		request, err := h.service.Decode(envelope)
		if err != nil {
			return RewindPreview{}, err
		}
		return rewind.PreviewDialog(h.ctx, h.service.Engine, request)
	})
}

// RefuseAttachments gives for each file of a message why DSH would not take it, or null.
func (y *History) RefuseAttachments(id string, attachments []bridge.Attachment) ([]*wording.Reason, error) {
	return withHome(y.shell, func(h *home) ([]*wording.Reason, error) {
		return rewind.RefuseAttachments(h.ctx, h.service.Engine, id, attachments)
	})
}

// Redone is the result of a redo. NewID is null unless the conversation was made.
type Redone struct {
	Plan  Plan    `json:"plan"`
	NewID *string `json:"newId"`
}

// Redo applies the preview that has this key, and has DSH show the new conversation.
func (y *History) Redo(request rewind.RedoRequest, key string) (Redone, error) {
	tracked := request.Tracked()
	plan, err := y.shell.Confirm(tracked, []string{key})
	if id := tracked.NewID(); id != nil {
		// The conversation is made, and the window shows it in any case.
		y.shell.passForeground()
		_, _ = withHome(y.shell, func(h *home) (string, error) { return h.service.Bridge.OpenInDSH(h.ctx, *id) })
	}
	return Redone{plan, tracked.NewID()}, err
}

// Checkpoints gives the state of each workspace's checkpoints.
func (y *History) Checkpoints() ([]checkpoints.Workspace, error) {
	return withHome(y.shell, func(h *home) ([]checkpoints.Workspace, error) { return h.service.Checkpoints.Workspaces(h.ctx) })
}

// SwitchCheckpoints switches one workspace's on or off.
func (y *History) SwitchCheckpoints(path string, on bool) error {
	return Update(y.shell, func(service *keeper.Service, ctx context.Context) error {
		return service.Checkpoints.SwitchOn(ctx, path, on)
	})
}

// CleanCheckpoints removes one workspace's for good, and gives the space that is free again.
func (y *History) CleanCheckpoints(path string) (freed int64, err error) {
	err = Update(y.shell, func(service *keeper.Service, ctx context.Context) (err error) {
		freed, err = service.Checkpoints.Clean(ctx, path)
		return err
	})
	return freed, err
}
