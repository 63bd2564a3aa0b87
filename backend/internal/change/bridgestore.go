package change

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// bridgeStore has the one running DSH change its own state.
type bridgeStore struct {
	files  fileStore
	client *bridge.Client

	holds int
	// pids were the machine's processes at checkedAt, when DSH was last found alone.
	pids      []int32
	checkedAt time.Time
	// attached are the ids whose headers DSH has read for the last Edit, as they joined a workspace.
	attached []string
	// unshown have entered the home since DSH's sidebar was last told, at shownAt.
	unshown []string
	shownAt time.Time
}

const (
	// checkHoldsFor is less than any DSH takes from its launch to its first reading of the home.
	checkHoldsFor = 250 * time.Millisecond
	// showEvery spares DSH a list of the whole home for each conversation that enters it.
	showEvery = 5 * time.Second
)

// Batch is 1 because DSH takes edits one by one, and a refusal must concern one item alone.
func (*bridgeStore) Batch() int { return 1 }

var capabilityFor = map[registry.Op]bridge.Capability{
	registry.Archive: bridge.CanArchive, registry.Unarchive: bridge.CanUnarchive, registry.Pin: bridge.CanPin,
	registry.Attach: bridge.CanAttach, registry.Forget: bridge.CanForget,
	registry.Open: bridge.CanWorkspace, registry.Succeed: bridge.CanWorkspace,
}

func (b *bridgeStore) Admit(item *Item) error {
	if item.NeedsStopped {
		return WaitError{wording.New("queued-needs-stopped")}
	}
	if item.Wait != nil {
		return WaitError{item.Wait}
	}
	var needed []bridge.Capability
	for _, edit := range item.edits() {
		if edit.Op == registry.Attach && !fsx.Exists(edit.Place.Path) {
			return WaitError{wording.New("queued-no-folder", "path", edit.Place.Path)}
		}
		needed = append(needed, capabilityFor[edit.Op])
		if edit.Op == registry.Archive && !edit.Announced {
			needed = append(needed, bridge.CanKeepWorktree)
		}
	}
	if item.retitle() != nil {
		needed = append(needed, bridge.CanRename)
	}
	if len(heldIDs(item)) > 0 {
		needed = append(needed, bridge.CanHold)
	}
	if len(item.arrivals()) > 0 {
		needed = append(needed, bridge.CanMove)
	}
	if len(item.uncached())+len(item.arrivals()) > 0 {
		needed = append(needed, bridge.CanCache)
	}
	for _, capability := range needed {
		if !b.client.Can[capability] {
			return later(capability.Missing())
		}
	}
	if item.unpack() != nil && item.unpack().Ghosts {
		return WaitError{wording.New("queued-ghost-records")}
	}
	if item.marker() != nil && !b.client.Can[bridge.CanRewind] {
		return later(bridge.CanRewind.Missing())
	}
	return nil
}

// Check reads every process's command line only when the last look is stale: that takes longer than DSH takes for an edit.
func (b *bridgeStore) Check(ctx context.Context) error {
	now := time.Now()
	pids, err := process.PidsWithContext(ctx)
	if err != nil || !slices.Equal(pids, b.pids) || now.Sub(b.checkedAt) >= checkHoldsFor {
		if b.pids = nil; b.files.detector.Appeared(ctx, b.client.PID) {
			return WaitError{wording.New("queued-second-dsh")}
		}
		b.pids, b.checkedAt = pids, now
	} else if b.holds == 0 {
		return nil
	}
	if err := b.client.Check(ctx); err != nil {
		b.pids = nil
		return later(err)
	}
	return nil
}

// Hold leaves the leases of conversations to DSH, which takes them for its hold. A leftover has no id to hold.
func (b *bridgeStore) Hold(ctx context.Context, item *Item) (func(), error) {
	if item.retitle() != nil {
		return func() {}, nil
	}
	ids := heldIDs(item)
	if len(ids) == 0 && item.marker() == nil {
		return b.files.Hold(ctx, item)
	}
	release, err := b.client.Hold(ctx, ids)
	if is[*bridge.BusyError](err) {
		return nil, err
	} else if err != nil {
		return nil, later(err)
	}
	b.holds++
	return func() {
		b.holds--
		release()
	}, nil
}

// heldIDs gives none for a marker or a title, which DSH makes itself and so must be able to load the conversation.
func heldIDs(item *Item) (ids []string) {
	for _, hold := range item.Holds {
		if hold.ID != "" && item.marker() == nil && item.retitle() == nil && !slices.Contains(ids, hold.ID) {
			ids = append(ids, hold.ID)
		}
	}
	return ids
}

func (b *bridgeStore) Edit(ctx context.Context, edits []registry.Edit) error {
	b.attached = nil
	for i, edit := range edits {
		// Forgetting takes DSH several writes, so even its first refusal may come halfway.
		if err := b.edit(ctx, edit); err != nil && (i > 0 || edit.Op == registry.Forget || is[*bridge.UnavailableError](err)) {
			return later(err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (b *bridgeStore) edit(ctx context.Context, edit registry.Edit) error {
	switch edit.Op {
	case registry.Archive:
		if !edit.Announced {
			return b.client.ArchiveQuietly(ctx, edit.ID)
		}
		return b.client.Archive(ctx, edit.ID)
	case registry.Unarchive:
		return b.client.Unarchive(ctx, edit.ID)
	case registry.Pin:
		return b.client.Pin(ctx, edit.ID)
	case registry.Attach:
		return b.attach(ctx, edit)
	case registry.Open, registry.Succeed:
		// DSH gives the existing workspace for a folder that has one.
		id, err := b.client.CreateWorkspace(ctx, edit.Place.Path, edit.Place.Title, edit.ID)
		if err != nil || edit.Op == registry.Open || id == edit.ID {
			return err
		}
		return b.client.RemoveWorkspace(ctx, edit.ID)
	}
	return b.client.Forget(ctx, edit.ID)
}

// attach finds the spot in the registry's file, which DSH has written by the time it answers.
func (b *bridgeStore) attach(ctx context.Context, edit registry.Edit) error {
	current, err := registry.Read(b.files.home.Registry())
	if err != nil {
		return err
	}
	workspace := current.WorkspaceFor(edit.Place)
	if workspace == nil {
		return nil
	}
	if !slices.Contains(workspace.SessionIDs, edit.ID) {
		b.attached = append(b.attached, edit.ID)
	}
	others := slices.DeleteFunc(workspace.SessionIDs, func(id string) bool { return id == edit.ID })
	before := append(others, "")[edit.Place.IndexIn(others)]
	return b.client.Attach(ctx, edit.ID, workspace.ID, before)
}

func (b *bridgeStore) EditCache(ctx context.Context, edit CacheEdit) error {
	if len(edit.Gone) > 0 {
		if err := b.client.DropCache(ctx, edit.Gone); err != nil {
			return later(err)
		}
		if err := projcache.Edit(b.files.home, b.residue(edit.Drop), nil); err != nil {
			return err
		}
	}
	if moved := slices.Collect(maps.Keys(edit.Moved)); len(moved) > 0 {
		// DSH 0.1 reads a whole log for its header.
		unread := filter(moved, func(id string) bool { return !slices.Contains(b.attached, id) })
		if err := cmp.Or(b.client.RereadHeaders(ctx, unread), b.client.DropCache(ctx, moved)); err != nil {
			return later(err)
		}
	}
	// Both only decorate DSH's list: it rebuilds a record when it opens the conversation, and a page can be reloaded.
	if stale := slices.AppendSeq(slices.Clone(edit.Back), maps.Keys(edit.Titled)); len(stale) > 0 {
		_ = b.client.RebuildCache(ctx, stale)
	}
	_ = b.client.Refresh(ctx, nil, filter(edit.Gone, func(id string) bool { return !slices.Contains(edit.Staying, id) }))
	if b.unshown = append(b.unshown, edit.Back...); time.Since(b.shownAt) >= showEvery {
		b.finish(ctx)
	}
	return nil
}

func (b *bridgeStore) finish(ctx context.Context) {
	if len(b.unshown) > 0 {
		_ = b.client.Refresh(ctx, b.unshown, nil)
		b.unshown, b.shownAt = nil, time.Now()
	}
}

// residue gives the records that DSH cannot drop: backup files, and those in a single file that it no longer writes.
func (b *bridgeStore) residue(dropped []projcache.Copy) []projcache.Copy {
	if !fsx.Exists(b.files.home.CacheFolder()) {
		return nil
	}
	// A DSH that does write the single file has just taken these ids out of it.
	remaining, _ := projcache.ReadSingle(b.files.home.CacheFile())
	return filter(dropped, func(record projcache.Copy) bool { return record.File != "" || remaining[record.ID] != nil })
}

func later(cause error) error { return WaitError{wording.New("queued").Because(cause)} }
