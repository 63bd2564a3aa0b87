package change

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/wording"
)

// Engine previews, applies and queues the changes to one home.
type Engine struct {
	home     layout.Home
	catalog  *catalog.Catalog
	detector *host.Detector
	planners map[string]Planner
}

// NewEngine takes a Planner for each action.
func NewEngine(home layout.Home, catalog *catalog.Catalog, detector *host.Detector, planners map[string]Planner) *Engine {
	return &Engine{home: home, catalog: catalog, detector: detector, planners: planners}
}

// Scene adds to a View what else a plan or a check needs. With an error, the Scene knows nothing of the journal.
func (e *Engine) Scene(view *catalog.View) (*Scene, error) {
	unsettled, err := e.Unsettled()
	return &Scene{View: view, Now: time.Now(), Unsettled: unsettled, Bin: sync.OnceValues(e.catalog.Bin), Queue: sync.OnceValues(e.Queue)}, err
}

// Preview plans a request, and says whether applying it now would queue it. It writes nothing.
func (e *Engine) Preview(ctx context.Context, request Request) (items []*Item, willQueue bool, err error) {
	view, err := e.catalog.Fresh(ctx)
	if err != nil {
		return nil, false, err
	}
	if items, err = e.plan(ctx, view, request, false); err != nil {
		return nil, false, err
	}
	queue, err := readQueue(e.home)
	if err != nil {
		return nil, false, err
	}
	store, wait := e.storeFor(view)
	queue.overrule(items)
	for _, item := range items {
		if queue.reversedBy(item) != nil {
			item.end(Planned, wording.New("unqueued"))
		} else if item.Status == Planned && !item.Steps.AnyState {
			if store != nil {
				wait = store.Admit(&item.Steps)
			}
			if why := cmp.Or(queue.guardAhead(item, request), wait); why != nil && item.Steps.NeverQueued {
				item.Skip(notQueued(wording.Of(why)))
			} else if why != nil {
				willQueue = true
			}
		}
	}
	shareResults(items)
	return items, willQueue, nil
}

// Apply plans a request again and carries it out or queues it. Unless keys is nil, it takes only the items with those keys.
func (e *Engine) Apply(ctx context.Context, request Request, keys []string, progress func(done, total int)) (items []*Item, err error) {
	err = e.Locked(ctx, func() error {
		queue, err := readQueue(e.home)
		if err != nil {
			return err
		}
		now, err := e.look(ctx, request.Action)
		if err != nil {
			return err
		}
		if items, err = e.plan(ctx, now.view, request, false); err != nil {
			return err
		}
		if keys != nil {
			confirm(ctx, items, request, keys)
		}
		if queue.overrule(items) {
			if err := e.editQueue(func(stored *Queue) bool { return stored.overrule(items) }); err != nil {
				return err
			}
		}
		for _, item := range withStatus(Planned, items) {
			if why := queue.guardAhead(item, request); why != nil && !item.Steps.AnyState {
				item.end(Queued, why)
			}
		}
		e.carryOut(ctx, now, items, progress)
		for _, item := range withStatus(Queued, items) {
			if item.Steps.NeverQueued && !item.journaled {
				item.Skip(notQueued(item.Why))
			}
		}
		e.updateQueue(queue, request, items)
		shareResults(items)
		return nil
	})
	return items, err
}

// moment is the home just before a change, with the journal settled as far as DSH's state allows.
type moment struct {
	view *catalog.View
	// store is nil while there is no way to DSH's state, and wait says why.
	store   Store
	wait    error
	settled []*Item
}

func (e *Engine) look(ctx context.Context, before string) (now moment, err error) {
	if now.view, err = e.catalog.Fresh(ctx); err != nil {
		return now, err
	}
	now.store, now.wait = e.storeFor(now.view)
	if now.settled, err = e.settle(ctx, now.view, now.store, now.wait, before); err == nil && len(now.settled) > 0 {
		now.view, err = e.catalog.Fresh(ctx)
	}
	return now, err
}

func (e *Engine) storeFor(view *catalog.View) (store Store, wait error) {
	files := fileStore{e.home, e.detector}
	switch {
	case view.Host.Stopped:
		return files, nil
	case view.Host.Bridge != nil:
		return bridgeStore{files, view.Host.Bridge}, nil
	case len(view.Host.Answering) > 0:
		return nil, wording.New("queued").Because(view.Host.Why)
	}
	return nil, wording.New("queued-dsh-running")
}

func (e *Engine) plan(ctx context.Context, view *catalog.View, request Request, unattended bool) ([]*Item, error) {
	planner := e.planners[request.Action]
	if planner == nil {
		return nil, wording.New("request-bad", "key", "action", "value", request.Action)
	}
	if !slices.Contains([]string{"", ToRecycle, ToBin, ToPermanent}, request.To) {
		return nil, wording.New("request-bad", "key", "to", "value", request.To)
	}
	if request.To == "" {
		request.To = ToRecycle
	}
	seen := map[string]bool{}
	request.IDs = filter(request.IDs, func(id string) bool {
		repeated := seen[id]
		seen[id] = true
		return !repeated
	})
	scene, err := e.Scene(view)
	if err != nil {
		return nil, err
	}
	scene.Unattended = unattended
	items, err := planner(ctx, scene, request)
	for _, item := range items {
		for _, one := range append([]*Item{item}, item.Then...) {
			if one.Status == Planned || one.Satisfied {
				e.record(scene, request, one)
			}
		}
	}
	return items, err
}

// carryOut runs the planned items, and then what follows on the ones that are done.
func (e *Engine) carryOut(ctx context.Context, now moment, items []*Item, progress func(done, total int)) {
	items = filter(items, func(item *Item) bool { return item.Status == Planned && item.Within == nil })
	halves, total := 0, len(items)
	for _, item := range items {
		total += len(item.Then)
	}
	halfDone := func() {
		if halves++; progress != nil {
			progress(halves/2, total)
		}
	}
	for _, group := range byStore(items, now.store, now.view) {
		if group.store == nil {
			endAll(group.items, Queued, now.wait)
		} else {
			e.execute(ctx, group.store, group.items, halfDone)
		}
	}
	var following []*Item
	for _, item := range withStatus(Done, items) {
		if item.Steps.Afterwards != nil {
			item.Why = cmp.Or(wording.Of(item.Steps.Afterwards()), item.Why)
		}
		following = append(following, withStatus(Planned, item.Then)...)
	}
	e.execute(ctx, anyState{store: now.store, view: now.view}, following, halfDone)
	for _, item := range withStatus(Done, items) {
		for _, next := range item.Then {
			if next.Status != Done {
				item.Bytes, item.Why = item.Bytes-next.Bytes, wording.New("snapshots-not-moved").Because(next.Why)
			} else if item.Went = next.Went; next.Why != nil {
				item.Why = next.Why
			}
		}
	}
}

type group struct {
	store Store
	items []*Item
}

func byStore(items []*Item, store Store, view *catalog.View) []group {
	return []group{
		{store, filter(items, func(item *Item) bool { return !item.Steps.AnyState })},
		{anyState{store: store, view: view}, filter(items, func(item *Item) bool { return item.Steps.AnyState })},
	}
}

func shareResults(items []*Item) {
	for _, item := range items {
		if outer := item.Within; outer != nil {
			item.Status, item.Went = outer.Status, outer.Went
			if outer.Status != Planned && outer.Status != Done {
				item.Why = outer.Why
			}
		}
		item.shareWithFiles()
	}
}
