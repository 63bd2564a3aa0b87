// Package doctor finds what stops DSH from starting or a conversation from loading, and plans its repair.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/mend"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Diagnosis is all that is wrong with one conversation or one file.
type Diagnosis struct {
	// ID is the conversation's, or the file's path inside the home.
	ID, Title, Path string
	Conversation    *catalog.Conversation
	StopsDSH        bool
	// Note says that it may be no damage at all, so that it is repaired only when named.
	Note bool
	// Causes has one or more. Repairs says what a repair does, and is empty if Keeper has none.
	Causes, Repairs []*wording.Reason
	// Loses says what leaves DSH, or is nil. It is kept in the bin.
	Loses *wording.Reason

	// plan fills in the item's steps. named says that the user asked for this very one.
	plan func(item *change.Item, named bool)
}

func (d *Diagnosis) add(faults ...mend.Fault) {
	for _, fault := range faults {
		d.Causes, d.Repairs = withNew(d.Causes, fault.Why), withNew(d.Repairs, fault.Repair)
	}
}

func withNew(reasons []*wording.Reason, one *wording.Reason) []*wording.Reason {
	if one == nil || slices.ContainsFunc(reasons, func(other *wording.Reason) bool { return other.Error() == one.Error() }) {
		return reasons
	}
	return append(reasons, one)
}

// Doctor remembers what it has read, so that a file is read again only when it has changed. Its zero value is ready.
type Doctor struct {
	sound   memo[bool]
	reports memo[*mend.Report]
}

type memo[T any] struct{ known sync.Map }

type remembered[T any] struct {
	stamp fsx.Stamp
	value T
}

func (m *memo[T]) peek(path string, stamp fsx.Stamp) (value T, ok bool) {
	stored, _ := m.known.Load(path)
	last, ok := stored.(remembered[T])
	return last.value, ok && last.stamp == stamp
}

func (m *memo[T]) of(ctx context.Context, path string, read func(context.Context, string) T) T {
	stamp := fsx.StampOf(path)
	value, ok := m.peek(path, stamp)
	if !ok {
		if value = read(ctx, path); ctx.Err() == nil {
			m.known.Store(path, remembered[T]{stamp, value})
		}
	}
	return value
}

func (d *Doctor) examine(ctx context.Context, path string) *mend.Report {
	report := d.reports.of(ctx, path, mend.Examine)
	// Permissions change with no trace in a file's stamp.
	if report.Unread != nil && !sessionlog.IsPastLimit(report.Unread) {
		d.reports.known.Delete(path)
	}
	return report
}

// ReadAll is the deep check. It streams these conversations' logs on all cores, after which Diagnose knows their faults.
func (d *Doctor) ReadAll(ctx context.Context, conversations []*catalog.Conversation, progress func(done, total int)) error {
	// The largest first, so that no core is left with one at the end.
	bySize := slices.SortedFunc(slices.Values(conversations), func(a, b *catalog.Conversation) int { return cmp.Compare(b.Stamp.Size, a.Stamp.Size) })
	var done atomic.Int64
	return fsx.OnAllCores(ctx, len(bySize), func(i int) {
		if c := bySize[i]; c.Log != "" && !c.TooNew() {
			d.sound.of(ctx, c.Log, func(ctx context.Context, path string) bool { return mend.IsSound(ctx, path, nil) })
		}
		if count := int(done.Add(1)); progress != nil {
			progress(count, len(bySize))
		}
	})
}

// Diagnose reads whole only the logs whose headers or places are wrong, or that ReadAll found unsound.
func (d *Doctor) Diagnose(ctx context.Context, scene *change.Scene) []*Diagnosis {
	var conversations []*Diagnosis
	patients := d.patients(ctx, scene)
	for _, patient := range patients {
		if diagnosis := patient.diagnose(ctx); len(diagnosis.Causes) > 0 {
			conversations = append(conversations, diagnosis)
		}
	}
	return slices.Concat(patchFiles(scene), registryFile(scene, patients), cacheFile(scene), conversations)
}

// Repair plans the named repairs, or else all but the notes.
func (d *Doctor) Repair(ctx context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	suspects := scene.Conversations
	if len(request.IDs) > 0 {
		suspects = slices.DeleteFunc(slices.Clone(suspects), func(c *catalog.Conversation) bool { return !slices.Contains(request.IDs, c.ID) })
	}
	if err := d.ReadAll(ctx, suspects, nil); err != nil {
		return nil, err
	}
	var items []*change.Item
	for _, diagnosis := range d.Diagnose(ctx, scene) {
		named := slices.Contains(request.IDs, diagnosis.ID)
		if named || len(request.IDs) == 0 && !diagnosis.Note {
			items = append(items, diagnosis.item(scene, named))
		}
	}
	for _, id := range request.IDs {
		if !slices.ContainsFunc(items, func(item *change.Item) bool { return item.ID == id }) {
			items = append(items, (&change.Item{ID: id, Action: change.Repair}).Satisfy(wording.New("repair-nothing", "id", id)))
		}
	}
	return items, ctx.Err()
}

func (d *Diagnosis) item(scene *change.Scene, named bool) *change.Item {
	item := &change.Item{ID: d.ID, Title: d.Title, Action: change.Repair, Conversation: d.Conversation, Status: change.Planned}
	if d.plan == nil {
		return item.Skip(wording.New("clean-manual").Because(d.Causes[len(d.Causes)-1]))
	}
	// A note's repair comes last, and is part of the plan only when named.
	for _, sentence := range slices.Backward(append(slices.Clone(d.Repairs), d.Loses)) {
		if sentence != nil && (named || sentence.Code != "mend-unknown-repair") {
			item.Why = &wording.Reason{Code: sentence.Code, Values: sentence.Values, Cause: item.Why}
		}
	}
	if !item.Refuse(scene.GuardSettled(d.ID)) {
		d.plan(item, named)
	}
	return item
}
