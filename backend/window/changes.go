package window

import (
	"context"
	"sync"

	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/doctor"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// These are the types of the main jobs, for the top-level package, which cannot import the internal ones.
//
//nolint:revive // This comment covers them all.
type (
	ArchiveRequest = archive.Request
	DeleteRequest  = remove.Request
	RewindRequest  = rewind.Request
	RewindPreview  = rewind.Preview
	Plan           = change.Plan
	Snapshot       = conversations.Snapshot
)

// Changes previews and applies any action, and manages the queue and the bin.
type Changes struct{ shell *Shell }

// Preview plans a change and writes nothing.
func (c *Changes) Preview(envelope change.Envelope) (Plan, error) {
	return c.decoded(envelope, func(request change.Request) (Plan, error) {
		return withHome(c.shell, func(h *home) (Plan, error) { return h.service.Preview(h.ctx, onlyNamed(request)) })
	})
}

// Confirm applies those items of a preview whose keys are still the same.
func (c *Changes) Confirm(envelope change.Envelope, keys []string) (Plan, error) {
	return c.decoded(envelope, func(request change.Request) (Plan, error) { return c.shell.Confirm(request, keys) })
}

// Apply makes a change with no preview.
func (c *Changes) Apply(envelope change.Envelope) (Plan, error) {
	return c.decoded(envelope, c.shell.Apply)
}

func (c *Changes) decoded(envelope change.Envelope, use func(change.Request) (Plan, error)) (Plan, error) {
	request, err := withHome(c.shell, func(h *home) (change.Request, error) { return h.service.Decode(envelope) })
	if err != nil {
		return Plan{}, err
	}
	return use(request)
}

// Confirm is Changes.Confirm for a typed request.
func (s *Shell) Confirm(request change.Request, keys []string) (Plan, error) {
	return s.runChange(func(ctx context.Context, service *keeper.Service, progress change.Progress) (Plan, error) {
		return service.Confirm(ctx, onlyNamed(request), keys, progress)
	})
}

// Apply is Changes.Apply for a typed request.
func (s *Shell) Apply(request change.Request) (Plan, error) {
	return s.runChange(func(ctx context.Context, service *keeper.Service, progress change.Progress) (Plan, error) {
		return service.Apply(ctx, onlyNamed(request), progress)
	})
}

// PreviewRewind plans a rewind with each file's diff.
func (s *Shell) PreviewRewind(request RewindRequest) (RewindPreview, error) {
	return withHome(s, func(h *home) (RewindPreview, error) { return rewind.PreviewDialog(h.ctx, h.service.Engine, &request) })
}

// Cancel stops the running change after its current item.
func (c *Changes) Cancel() { c.shell.changes.cancel() }

// EndUndo moves the snapshots that were kept for an Undo to the system's bin.
func (c *Changes) EndUndo() error { return Update(c.shell, (*keeper.Service).EndUndo) }

// Bin lists Keeper's bin.
func (c *Changes) Bin() ([]restore.BinEntry, error) {
	return withHome(c.shell, func(h *home) ([]restore.BinEntry, error) { return h.service.Bin.List(h.ctx) })
}

// ProtectedInBin gives the reason for each entry that can be neither destroyed nor sent on.
func (c *Changes) ProtectedInBin() (map[string]*wording.Reason, error) {
	return withHome(c.shell, func(h *home) (map[string]*wording.Reason, error) { return h.service.Bin.Protected(h.ctx) })
}

// CancelQueued takes items out of the queue, and fails with the reason of the first that stays.
func (c *Changes) CancelQueued(ids []string) error {
	return Update(c.shell, func(service *keeper.Service, ctx context.Context) error {
		items, err := service.CancelQueued(ctx, ids)
		for _, item := range items {
			if err == nil && item.Status != change.Done && item.Why != nil {
				err = item.Why
			}
		}
		return err
	})
}

// DismissNotices removes the notices about queued changes that did not run.
func (c *Changes) DismissNotices() error { return Update(c.shell, (*keeper.Service).DismissNotices) }

// onlyNamed makes a request without ids select nothing, because the window changes only what was ticked.
// Repair all is the exception: it sends no ids, because naming a conversation would repair its notes too.
func onlyNamed(request change.Request) change.Request {
	if selection := request.Selected(); selection.IDs == nil && request.Action() != doctor.Repair {
		selection.IDs = []string{}
	}
	return request
}

// cancellable gives running work one context, which lasts until the user cancels. Later work gets a new one.
type cancellable struct {
	mutex sync.Mutex
	ctx   context.Context
	stop  context.CancelFunc
}

func (c *cancellable) context() context.Context {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.ctx == nil || c.ctx.Err() != nil {
		c.ctx, c.stop = context.WithCancel(context.Background())
	}
	return c.ctx
}

func (c *cancellable) cancel() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.stop != nil {
		c.stop()
	}
}

func (s *Shell) progress(work string) change.Progress {
	return tray.Throttled(func(done, total int) {
		s.emit("progress", Progress{Work: work, Done: done, Total: total})
	})
}
