package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

// recycledFile lies beside the spans of a conversation that can still come back from the system's bin.
const recycledFile = "recycled"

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
	home       layout.Home
	files      []*turnFile
	roundBytes int64
}

// TakeInventory lists them.
func TakeInventory(home layout.Home) (Inventory, error) {
	files, err := turnFiles(home)
	return Inventory{home, files, 64 << 20}, err
}

// NoteRecycled has the conversations that are not present count as recycled, if some just were. Keeper cannot tell when
// the system's bin is emptied, so theirs go only by age and space. One that is back loses the mark.
func (v Inventory) NoteRecycled(someWere bool, isPresent func(conversation string) bool) (err error) {
	for _, file := range v.files {
		switch mark, present := file.beside(recycledFile), isPresent(file.conversation); {
		case present && fsx.Exists(mark):
			err = errors.Join(err, v.home.Writer.Remove(mark))
		case !present && someWere && !fsx.Exists(mark):
			err = errors.Join(err, v.home.Writer.WriteFile(mark, nil))
		}
	}
	return err
}

// HasRecycled says that some conversation counts as recycled.
func HasRecycled(home layout.Home) bool {
	marks, _ := fs.Glob(os.DirFS(SpansDir(home)), "*/"+recycledFile)
	return len(marks) > 0
}

func (f *turnFile) beside(name string) string { return filepath.Join(filepath.Dir(f.path), name) }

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
	// Making a tenth more room spares the next turns a cleaning each.
	if policy.MaxBytes > 0 && fsx.Measure(Dir(v.home)).Bytes > policy.MaxBytes {
		dropped = append(dropped, v.overflow(kept, policy.MaxBytes/10*9)...)
	}
	c := collector{home: v.home, oldest: policy.Oldest, unlisted: map[stored]time.Time{}, roundBytes: v.roundBytes, files: map[string]*turnFile{}}
	for _, u := range dropped {
		if u.file == nil {
			c.unlisted[u.checkpoints[0]] = u.at
			continue
		}
		err = errors.Join(err, v.home.Writer.Remove(u.file.path))
	}
	for _, u := range dropped {
		if u.file != nil {
			v.removeIfEmpty(u.file)
		}
	}
	for _, file := range v.files {
		c.files[file.path] = file
	}
	for _, w := range workspaces {
		err = errors.Join(err, c.collect(ctx, w))
	}
	return err
}

// removeIfEmpty removes the folder of a conversation's last file.
func (v Inventory) removeIfEmpty(file *turnFile) {
	if left, err := turnFiles(v.home, file.conversation); err == nil && len(left) == 0 {
		_, _ = v.home.Writer.Remove(file.beside(recycledFile)), v.home.Writer.Remove(filepath.Dir(file.path))
	}
}

func (p Policy) covers(store string) bool { return p.Stores == nil || slices.Contains(p.Stores, store) }

func (v Inventory) units(workspaces []*Workspace, policy Policy) (units []*unit) {
	lostOne := map[string]bool{}
	for _, file := range v.files {
		file.read()
		u := &unit{at: file.stamp.Time(), file: file, protected: policy.IsProtected(file.conversation), checkpoints: namedBy(file.spans)}
		u.protected = u.protected || slices.ContainsFunc(file.spans, (*Span).isRunning)
		u.gone = policy.IsGone(file.conversation) && !fsx.Exists(file.beside(recycledFile))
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
				markers[one.store] = newMarker(openPacks(v.home.Writer, filepath.Join(Dir(v.home), one.store)))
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
