package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

// Policy says which checkpoints go. Its functions take the name of a conversation's folder.
type Policy struct {
	// Those from before Oldest go, and then the oldest until the rest fit in MaxBytes. With 0, space does not count.
	Oldest   time.Time
	MaxBytes int64
	// Stores, if set, are the only ones that are cleaned.
	Stores []string
	// IsProtected keeps a conversation's whatever their age. IsGone takes them whatever their age.
	IsProtected, IsGone func(conversation string) bool
}

// Inventory is the turns that had checkpoints at one moment. A turn that begins later is safe from its Clean, so the
// Policy should be made after it.
type Inventory struct {
	home  layout.Home
	files []*turnFile
}

// TakeInventory lists them.
func TakeInventory(home layout.Home) (Inventory, error) {
	files, err := turnFiles(home)
	return Inventory{home, files}, err
}

// unit is what goes together: a turn's checkpoints, one that was taken by hand, or a store's latest, which makes the next quick.
type unit struct {
	at              time.Time
	file            *turnFile
	checkpoints     []stored
	protected, gone bool
}

type stored struct {
	store      string
	checkpoint Sum
}

// Clean removes what a Policy does not keep. First the records go and then the contents that none names, so that
// whatever is listed is whole at every step.
func (v Inventory) Clean(ctx context.Context, policy Policy) (err error) {
	workspaces := slices.DeleteFunc(Workspaces(v.home), func(w *Workspace) bool { return !policy.covers(w.Store) })
	var kept, dropped []*unit
	for _, u := range v.units(workspaces, policy) {
		if u.gone || !u.protected && u.at.Before(policy.Oldest) {
			dropped = append(dropped, u)
		} else {
			kept = append(kept, u)
		}
	}
	if policy.MaxBytes > 0 && fsx.Measure(Dir(v.home)).Bytes > policy.MaxBytes {
		dropped = append(dropped, v.overflow(kept, policy.MaxBytes)...)
	}
	unlisted := map[stored]time.Time{}
	for _, u := range dropped {
		if u.file == nil {
			unlisted[u.checkpoints[0]] = u.at
			continue
		}
		err = errors.Join(err, fsx.Remove(u.file.path))
	}
	for _, file := range v.files {
		if dir := filepath.Dir(file.path); fsx.IsEmpty(dir) {
			_ = fsx.Remove(dir)
		}
	}
	for _, w := range workspaces {
		err = errors.Join(err, locked(ctx, v.home, w.Store, func(w *Workspace) error { return w.collect(v.home, policy.Oldest, unlisted) }))
	}
	return err
}

func (p Policy) covers(store string) bool { return p.Stores == nil || slices.Contains(p.Stores, store) }

func (v Inventory) units(workspaces []*Workspace, policy Policy) (units []*unit) {
	lostOne := map[string]bool{}
	for _, file := range v.files {
		file.read()
		u := &unit{at: file.written, file: file, protected: policy.IsProtected(file.conversation), checkpoints: namedBy(file.spans)}
		u.protected = u.protected || slices.ContainsFunc(file.spans, (*Span).isRunning)
		u.gone = policy.IsGone(file.conversation)
		for _, one := range u.checkpoints {
			lostOne[one.store] = lostOne[one.store] || u.gone
		}
		if file.err == nil && (policy.Stores == nil || slices.ContainsFunc(u.checkpoints, func(s stored) bool { return policy.covers(s.store) })) {
			units = append(units, u)
		}
	}
	for _, w := range workspaces {
		for _, one := range w.Checkpoints {
			if one.ByHand || one == w.Latest() {
				u := &unit{at: time.UnixMilli(one.At), checkpoints: []stored{{w.Store, one.Checkpoint}}}
				// It may hold what the conversation wrote.
				u.gone, units = !one.ByHand && lostOne[w.Store], append(units, u)
			}
		}
	}
	return units
}

// isRunning allows for a DSH that is slow or a computer that slept.
func (s *Span) isRunning() bool { return s.Until == 0 && time.Since(time.UnixMilli(s.End)) < inFlight }

func namedBy(spans []*Span) (checkpoints []stored) {
	for _, span := range spans {
		for _, sum := range []Sum{span.Before, span.After} {
			if !sum.IsZero() && isStoreName(span.Store) {
				checkpoints = append(checkpoints, stored{span.Store, sum})
			}
		}
	}
	return checkpoints
}

// overflow gives the oldest units, without which the rest fit. The newest, and the newest turn, always stay.
func (v Inventory) overflow(units []*unit, limit int64) []*unit {
	markers, total := map[string]*marker{}, int64(0)
	count := func(u *unit) {
		for _, one := range u.checkpoints {
			if markers[one.store] == nil {
				markers[one.store] = newMarker(openPacks(filepath.Join(Dir(v.home), one.store)))
				total += fsx.StampOf(filepath.Join(Dir(v.home), one.store, cacheFile)).Size
			}
			added, _ := markers[one.store].mark(one.checkpoint)
			total += added
		}
	}
	for _, u := range units {
		if u.protected {
			count(u)
		}
	}
	units = slices.DeleteFunc(units, func(u *unit) bool { return u.protected })
	slices.SortStableFunc(units, func(a, b *unit) int { return b.at.Compare(a.at) })
	newest := max(slices.IndexFunc(units, func(u *unit) bool { return u.file != nil }), 0)
	for i, u := range units {
		if count(u); total > limit && i > 0 {
			if i <= newest {
				return slices.Delete(units, newest, newest+1)[i:]
			}
			return units[i:]
		}
	}
	return nil
}

// marker finds the objects that checkpoints need.
type marker struct {
	packs *packs
	// A file may have the very bytes of a tree, so a live object need not have been entered.
	live, entered map[Sum]bool
}

func newMarker(all *packs) *marker { return &marker{all, map[Sum]bool{}, map[Sum]bool{}} }

// mark gives the bytes that a tree adds. Damage is no error, since what it hides is of no use to anyone.
func (m *marker) mark(tree Sum) (added int64, err error) {
	if m.entered[tree] {
		return 0, nil
	}
	m.entered[tree] = true
	entries, err := newReader(m.packs).tree(tree)
	if errors.Is(err, ErrDamaged) {
		return 0, nil
	}
	added = m.keep(tree)
	for _, entry := range entries {
		if entry.Kind == Folder {
			below, failure := m.mark(entry.Sum)
			added, err = added+below, cmp.Or(err, failure)
		} else if entry.Kind.isStored() {
			added += m.keep(entry.Sum)
		}
	}
	return added, err
}

func (m *marker) keep(sum Sum) int64 {
	if m.live[sum] {
		return 0
	}
	m.live[sum] = true
	_, o := m.packs.find(sum)
	return o.length + rowBytes
}

// collect removes what no record names. The bridge opens a span before it asks for a checkpoint, so under the store's
// lock every checkpoint in use is either named by a span, or listed while one is open.
func (w *Workspace) collect(home layout.Home, oldest time.Time, dropped map[stored]time.Time) error {
	spans, err := Spans(home, 0)
	if err != nil {
		return err
	}
	needed := slices.DeleteFunc(namedBy(spans), func(one stored) bool { return one.store != w.Store })
	isRunning, listed, latest := slices.ContainsFunc(spans, (*Span).isRunning), len(w.Checkpoints), w.Latest()
	w.Checkpoints = slices.DeleteFunc(w.Checkpoints, func(one Listed) bool {
		key := stored{w.Store, one.Checkpoint}
		at, isDropped := dropped[key]
		return !isRunning && !slices.Contains(needed, key) && (!one.ByHand && one != latest || isDropped && one.At <= at.UnixMilli())
	})
	for _, one := range w.Checkpoints {
		needed = append(needed, stored{w.Store, one.Checkpoint})
	}
	if len(w.Checkpoints) < listed {
		if err := w.save(); err != nil {
			return err
		}
	}
	if len(needed) == 0 && w.RefusedAt <= oldest.UnixMilli() {
		return w.remove()
	}
	m := newMarker(openPacks(w.dir))
	err = m.packs.err
	for _, one := range needed {
		if err == nil {
			_, err = m.mark(one.checkpoint)
		}
	}
	if err != nil {
		return err
	}
	for _, path := range m.packs.damaged {
		err = errors.Join(err, fsx.Remove(path))
	}
	wasteful := slices.DeleteFunc(slices.Clone(m.packs.whole), func(p *pack) bool {
		for i := range p.count() {
			if sum := p.object(i).sum; !m.live[sum] || !m.packs.isFirstWith(p, sum) {
				return false
			}
		}
		return true
	})
	if len(wasteful) == 0 {
		return err
	}
	return errors.Join(err, m.packs.repack(wasteful, func(sum Sum) bool {
		first, _ := m.packs.find(sum)
		return m.live[sum] && slices.Contains(wasteful, first)
	}))
}

// remove takes the record last, so that what a crash leaves still says whose it is.
func (w *Workspace) remove() error {
	names, _ := os.ReadDir(w.dir)
	for _, name := range names {
		if name.Name() == workspaceFile {
			continue
		}
		if err := fsx.RemoveAll(filepath.Join(w.dir, name.Name())); err != nil {
			return err
		}
	}
	return fsx.RemoveAll(w.dir)
}

// isFirstWith is false for the second copy that a crash in the middle of a repack leaves.
func (all *packs) isFirstWith(p *pack, sum Sum) bool {
	first, _ := all.find(sum)
	return first == p
}
