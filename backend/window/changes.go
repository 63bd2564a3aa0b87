package window

import (
	"context"
	"sync"
	"time"

	"dsh-keeper/backend/keeper"
)

// Preview plans a change and writes nothing.
func (s *Shell) Preview(request keeper.Request) (keeper.Plan, error) {
	return withHome(s, func(h *home) (keeper.Plan, error) { return h.service.Preview(h.ctx, onlyNamed(request)) })
}

// Confirm applies those items of a preview whose keys are still the same.
func (s *Shell) Confirm(request keeper.Request, keys []string) (keeper.Plan, error) {
	return s.change(func(ctx context.Context, service *keeper.Service) (keeper.Plan, error) {
		return service.Confirm(ctx, onlyNamed(request), keys, s.progress("changing"))
	})
}

// Apply makes a change with no preview.
func (s *Shell) Apply(request keeper.Request) (keeper.Plan, error) {
	return s.change(func(ctx context.Context, service *keeper.Service) (keeper.Plan, error) {
		return service.Apply(ctx, onlyNamed(request), s.progress("changing"))
	})
}

// onlyNamed keeps a request that lacks its ids from selecting by threshold: the window changes only what was ticked.
// Repair all has no ids, since naming a conversation would mend its notes too.
func onlyNamed(request keeper.Request) keeper.Request {
	if request.IDs == nil && request.Action != keeper.ActionRepair {
		request.IDs = []string{}
	}
	return request
}

// Cancel stops the running change after its current item.
func (s *Shell) Cancel() { s.current().changes.cancel() }

func (s *Shell) change(run func(context.Context, *keeper.Service) (keeper.Plan, error)) (keeper.Plan, error) {
	return withHome(s, func(h *home) (keeper.Plan, error) {
		defer s.refreshMenu(h)
		return run(h.changes.join(), h.service)
	})
}

// cancellable gives running work one context, which lasts until the user cancels. Later work gets a new one.
type cancellable struct {
	mutex sync.Mutex
	ctx   context.Context
	stop  context.CancelFunc
}

func (c *cancellable) join() context.Context {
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

const progressInterval = 100 * time.Millisecond

func (s *Shell) progress(work string) keeper.Progress {
	return throttled(func(done, total int) {
		s.screen.Emit("progress", Progress{Work: work, Done: done, Total: total})
	})
}

// throttled passes on ten reports a second at most, and always the last, so that the page never shows stale work.
func throttled(report keeper.Progress) keeper.Progress {
	var mutex sync.Mutex
	var last time.Time
	return func(done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		if done >= total || time.Since(last) >= progressInterval {
			last = time.Now()
			report(done, total)
		}
	}
}
