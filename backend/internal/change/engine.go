package change

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/wording"
)

// UndoWindow is how long an Undo is offered.
const UndoWindow = 10 * time.Minute

// Progress reports long work. It may be called from any goroutine.
type Progress func(done, total int)

// Report does nothing for a nil Progress.
func (p Progress) Report(done, total int) {
	if p != nil {
		p(done, total)
	}
}

// Engine previews, applies and queues the changes to one home.
type Engine struct {
	Hooks    Hooks
	User     User
	Catalog  *catalog.Catalog
	home     layout.Home
	detector *host.Detector
	actions  map[string]Action
	// queueProgress is nil unless this process is running the queue.
	queueProgress atomic.Pointer[QueueProgress]
}

// Hooks let Keeper's own records follow every change, whatever its action.
type Hooks struct {
	Planned func(context.Context, *State, []*Item)
	// Applied is called after the Engine's lock is released.
	Applied func(context.Context, []*Item)
	// Stored is called after one of Keeper's own files was written.
	Stored func(context.Context)
}

// User is what Keeper uses outside a home.
type User struct {
	// Trash is empty for the system's own.
	Trash string
	Forge plugins.ForgeFolder
	// Log writes to the file at LogPath.
	Log     *slog.Logger
	LogPath string
}

// NewEngine knows no action until Register is called.
func NewEngine(home layout.Home, user User, detector *host.Detector) *Engine {
	e := &Engine{User: user, Catalog: catalog.New(home, detector), home: home, detector: detector, actions: map[string]Action{}}
	e.Catalog.MarkFiles.Forge = user.Forge
	return e
}

// Register must be called before the Engine is used.
func (e *Engine) Register(actions []Action) {
	for _, action := range actions {
		e.actions[action.Request.Action()] = action
	}
}

// Layout gives the paths of the Engine's home.
func (e *Engine) Layout() layout.Home { return e.home }

func (e *Engine) namesNothing(request Request) bool {
	ids := request.Selected().IDs
	return ids != nil && len(ids) == 0 && !e.actions[request.Action()].FindsItems
}

// Preview plans a request, and says whether applying it now would queue it. It writes nothing.
func (e *Engine) Preview(ctx context.Context, request Request) (Plan, error) {
	items, willQueue, err := e.PreviewItems(ctx, request)
	return Plan{Items: Results(items), WillQueue: willQueue}, err
}

// PreviewItems is Preview for a capability that needs the items themselves.
func (e *Engine) PreviewItems(ctx context.Context, request Request) (items []*Item, willQueue bool, err error) {
	if e.namesNothing(request) {
		return nil, false, nil
	}
	if err := e.detector.ReadOnly(); err != nil {
		return nil, false, err
	}
	if own := e.actions[request.Action()].Preview; own != nil {
		return []*Item{own()}, false, nil
	}
	view, err := e.Catalog.Fresh(ctx)
	if err != nil {
		return nil, false, err
	}
	if items, err = e.plan(ctx, view, request, false); err != nil {
		return nil, false, err
	}
	queue, err := e.StoredQueue()
	if err != nil {
		return nil, false, err
	}
	store, wait := e.storeFor(view)
	queue.overrule(items)
	for _, item := range items {
		if queue.reversedBy(item) != nil {
			item.end(Planned, errUnqueued.New())
		} else if item.Status == Planned && !item.AnyState {
			if store != nil {
				wait = store.Admit(item)
			}
			if why := cmp.Or(queue.guardAhead(item, request), wait); why != nil && item.NeverQueued {
				item.Skip(notQueued(wording.Of(why)))
			} else if why != nil {
				willQueue = true
			}
		}
	}
	shareResults(items)
	return items, willQueue, nil
}

// Confirm plans again, and applies only the items that were previewed with these keys and have not changed since.
func (e *Engine) Confirm(ctx context.Context, request Request, keys []string, progress Progress) (Plan, error) {
	return e.apply(ctx, request, append([]string{}, keys...), progress)
}

// Apply makes a change with no preview. Cancelling ctx finishes the items that have begun, and skips the rest.
func (e *Engine) Apply(ctx context.Context, request Request, progress Progress) (Plan, error) {
	return e.apply(ctx, request, nil, progress)
}

func (e *Engine) apply(ctx context.Context, request Request, keys []string, progress Progress) (plan Plan, err error) {
	if e.namesNothing(request) {
		return Plan{Items: []Result{}}, nil
	}
	// What is kept for an Undo expires counting from the plan, so the offer must not start any later.
	action, offerEnds := e.actions[request.Action()], time.Now().Add(UndoWindow)
	usual := func() ([]*Item, error) { return e.applyItems(ctx, request, keys, progress) }
	var items []*Item
	if action.Apply != nil {
		items, err = action.Apply(ctx, e, request, usual)
	} else {
		items, err = usual()
		Log(e.User.Log, request.Action(), Results(items), err)
	}
	if plan.Items = Results(items); action.Undo != nil {
		if undo := action.Undo(items); undo != nil {
			plan.Undo, plan.UndoUntil = new(Encode(undo)), new(offerEnds.UnixMilli())
		}
	}
	return plan, err
}

// EndUndo ends every offer of an Undo now.
func (e *Engine) EndUndo(ctx context.Context) error {
	return e.ExpireUndo(ctx, time.Now().Add(UndoWindow))
}

// ExpireUndo clears away what was kept for the offers that end by this time.
func (e *Engine) ExpireUndo(ctx context.Context, until time.Time) error {
	current, err := e.CurrentState(ctx)
	for _, action := range e.actions {
		if err == nil && action.Expired != nil {
			var request Request
			if request, err = action.Expired(current, until); err == nil {
				_, err = e.Apply(ctx, request, nil)
			}
		}
	}
	return err
}

// applyItems plans a request again and carries it out or queues it. Unless keys is nil, it takes only the items with those keys.
func (e *Engine) applyItems(ctx context.Context, request Request, keys []string, progress Progress) (items []*Item, err error) {
	err = e.Locked(ctx, func() error {
		queue, err := e.StoredQueue()
		if err != nil {
			return err
		}
		now, err := e.look(ctx, e.actions[request.Action()].Traits)
		if err != nil {
			return err
		}
		if items, err = e.plan(ctx, now.view, request, false); err != nil {
			return err
		}
		if keys != nil {
			confirm(ctx, items, request, keys)
		}
		fetchAll(ctx, items)
		if queue.overrule(items) {
			if err := e.editQueue(func(stored *StoredQueue) bool { return stored.overrule(items) }); err != nil {
				return err
			}
		}
		for _, item := range withStatus(Planned, items) {
			if why := queue.guardAhead(item, request); why != nil && !item.AnyState {
				item.end(Queued, why)
			}
		}
		e.carryOut(ctx, now, items, progress)
		for _, item := range withStatus(Queued, items) {
			if item.NeverQueued && !item.journaled {
				item.Skip(notQueued(item.Why))
			}
		}
		e.updateQueue(queue, request, items)
		shareResults(items)
		return nil
	})
	e.Hooks.Applied(ctx, items)
	return items, err
}

// access is the home just before a change and the way to write to it, after recovery as far as DSH's state allows.
type access struct {
	view *catalog.View
	// store is nil while there is no way to DSH's state, and wait says why.
	store Store
	wait  error
	// recovered are the items of an interrupted change that were taken up again.
	recovered []*Item
}

func (e *Engine) look(ctx context.Context, next Traits) (now access, err error) {
	if now.view, err = e.Catalog.Fresh(ctx); err != nil {
		return now, err
	}
	now.store, now.wait = e.storeFor(now.view)
	if now.recovered, err = e.recoverJournal(ctx, now.view, now.store, now.wait, next); err == nil && len(now.recovered) > 0 {
		now.view, err = e.Catalog.Fresh(ctx)
	}
	return now, err
}

func (e *Engine) storeFor(view *catalog.View) (store Store, wait error) {
	files := fileStore{e.home, e.detector}
	switch {
	case view.Host.Stopped:
		return files, nil
	case view.Host.Bridge != nil:
		return &bridgeStore{files: files, client: view.Host.Bridge}, nil
	case len(view.Host.Answering) > 0:
		return nil, wording.New("queued").Because(view.Host.Why)
	}
	return nil, wording.New("queued-dsh-running")
}

func (e *Engine) plan(ctx context.Context, view *catalog.View, request Request, unattended bool) ([]*Item, error) {
	planner := e.actions[request.Action()].Plan
	if planner == nil {
		return nil, wording.New("request-bad", "key", "action", "value", request.Action())
	}
	if to := DestinationOf(request); !slices.Contains([]string{"", ToRecycle, ToBin, ToPermanent}, to) {
		return nil, wording.New("request-bad", "key", "to", "value", to)
	}
	seen := map[string]bool{}
	ids := filter(request.Selected().IDs, func(id string) bool {
		repeated := seen[id]
		seen[id] = true
		return !repeated
	})
	current, err := e.stateOf(view)
	if err != nil {
		return nil, err
	}
	current.Unattended = unattended
	items, err := planner(ctx, current, withIDs(request, ids))
	for _, item := range items {
		for _, one := range append([]*Item{item}, item.Then...) {
			if one.Traits = e.actions[one.Action].Traits; one.Status == Planned || one.Satisfied {
				e.record(current, one)
			}
		}
	}
	e.Hooks.Planned(ctx, current, items)
	return items, err
}

// carryOut runs the planned items, and then what follows on the ones that are done.
func (e *Engine) carryOut(ctx context.Context, now access, items []*Item, progress Progress) {
	items = filter(items, func(item *Item) bool { return item.Status == Planned && item.Within == nil })
	halves, total := 0, len(items)
	for _, item := range items {
		total += len(item.Then)
	}
	halfDone := func() {
		halves++
		progress.Report(halves/2, total)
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
		if item.Afterwards != nil {
			item.Why = cmp.Or(wording.Of(item.Afterwards()), item.Why)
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
		{store, filter(items, func(item *Item) bool { return !item.AnyState })},
		{anyState{store: store, view: view}, filter(items, func(item *Item) bool { return item.AnyState })},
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

// shareWithFiles gives the ticked files their item's result. An item changes all of them or none.
func (i *Item) shareWithFiles() {
	for _, file := range i.Files {
		if file.Status == Planned {
			file.Status = i.Status
		}
	}
}
