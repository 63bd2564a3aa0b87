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
)

// turnAside is long enough for a checkpoint that waits for the lock to get it.
const turnAside = 50 * time.Millisecond

// marker finds the objects that checkpoints need.
type marker struct {
	packs *packs
	// A file may have the very bytes of a tree, so a live object need not have been entered.
	live, entered map[Sum]bool
	// hasGaps says that a tree could not be read, so that what lies below it is not marked.
	hasGaps bool
}

func newMarker(all *packs) *marker {
	return &marker{packs: all, live: map[Sum]bool{}, entered: map[Sum]bool{}}
}

// mark gives the bytes that a tree adds. Damage is no error, since what it hides is of no use to anyone.
func (m *marker) mark(tree Sum) (added int64, err error) {
	if m.entered[tree] {
		return 0, nil
	}
	m.entered[tree] = true
	entries, err := newReader(m.packs).tree(tree)
	if m.hasGaps = m.hasGaps || err != nil; errors.Is(err, ErrDamaged) {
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

// collector removes what no record names. A tool in DSH waits while it has a store's lock, so it reads what it can
// beforehand, and lets go after each few packs.
type collector struct {
	home   layout.Home
	oldest time.Time
	// unlisted are the checkpoints that leave their Workspace's list.
	unlisted map[stored]time.Time
	// roundBytes of packs are rewritten at a time, which also bounds the space that cleaning needs.
	roundBytes int64
	files      map[string]*turnFile
	marker     *marker
}

// spans reads only the files that have changed since it last did.
func (c *collector) spans(store string) (needed []stored, isRunning bool, err error) {
	files, err := turnFiles(c.home)
	for _, file := range files {
		if known := c.files[file.path]; known == nil || known.stamp != file.stamp || known.err != nil {
			file.read()
			c.files[file.path] = file
		}
		file = c.files[file.path]
		needed, err = append(needed, namedBy(file.spans)...), cmp.Or(err, file.err)
		isRunning = isRunning || slices.ContainsFunc(file.spans, (*Span).isRunning)
	}
	return slices.DeleteFunc(needed, func(one stored) bool { return one.store != store }), isRunning, err
}

func (c *collector) collect(ctx context.Context, w *Workspace) error {
	c.marker = newMarker(openPacks(c.home.Writer, w.dir))
	needed, _, _ := c.spans(w.Store)
	for _, one := range needed {
		_, _ = c.marker.mark(one.checkpoint)
	}
	for {
		var isDone bool
		err := locked(ctx, c.home, w.Store, func(w *Workspace) (err error) {
			isDone, err = c.round(w)
			return err
		})
		if err != nil || isDone {
			return err
		}
		time.Sleep(turnAside)
	}
}

// round needs the store's lock. The bridge opens a span before it asks for a checkpoint, so every checkpoint in use is
// then either named by a span, or listed while one is open.
func (c *collector) round(w *Workspace) (isDone bool, err error) {
	needed, isRunning, err := c.spans(w.Store)
	if err != nil {
		return false, err
	}
	listed, latest := len(w.Checkpoints), w.Latest()
	w.Checkpoints = slices.DeleteFunc(w.Checkpoints, func(one Listed) bool {
		key := stored{w.Store, one.Checkpoint}
		at, isDropped := c.unlisted[key]
		return !isRunning && !slices.Contains(needed, key) && (!one.ByHand && one != latest || isDropped && one.At <= at.UnixMilli())
	})
	for _, one := range w.Checkpoints {
		needed = append(needed, stored{w.Store, one.Checkpoint})
	}
	if len(w.Checkpoints) < listed {
		if err := w.save(); err != nil {
			return false, err
		}
	}
	if len(needed) == 0 && w.RefusedAt <= c.oldest.UnixMilli() {
		return true, w.remove()
	}
	// A checkpoint since may have brought the tree that was missing.
	if c.marker.hasGaps {
		c.marker = newMarker(nil)
	}
	c.marker.packs = openPacks(c.home.Writer, w.dir)
	err = c.marker.packs.err
	for _, one := range needed {
		if err == nil {
			_, err = c.marker.mark(one.checkpoint)
		}
	}
	if err != nil {
		return false, err
	}
	return c.marker.sweep(c.roundBytes)
}

// sweep rewrites the first few packs that hold anything unmarked.
func (m *marker) sweep(room int64) (isDone bool, err error) {
	for _, path := range m.packs.damaged {
		err = errors.Join(err, m.packs.writer.Remove(path))
	}
	var wasteful []*pack
	isDone = true
	for _, p := range m.packs.whole {
		if !m.isWasteful(p) {
			continue
		}
		if room -= p.size; room < 0 && len(wasteful) > 0 {
			isDone = false
			break
		}
		wasteful = append(wasteful, p)
	}
	if len(wasteful) == 0 {
		return true, err
	}
	return isDone, errors.Join(err, m.packs.repack(wasteful, func(sum Sum) bool {
		first, _ := m.packs.find(sum)
		return m.live[sum] && slices.Contains(wasteful, first)
	}))
}

// isWasteful counts the second copy that a crash in the middle of a repack leaves.
func (m *marker) isWasteful(p *pack) bool {
	for i := range p.count() {
		sum := p.object(i).sum
		if first, _ := m.packs.find(sum); !m.live[sum] || first != p {
			return true
		}
	}
	return false
}

// remove takes the record last, so that what a crash leaves still says whose it is.
func (w *Workspace) remove() error {
	names, _ := os.ReadDir(w.dir)
	for _, name := range names {
		if name.Name() == workspaceFile {
			continue
		}
		if err := w.writer.RemoveAll(filepath.Join(w.dir, name.Name())); err != nil {
			return err
		}
	}
	return w.writer.RemoveAll(w.dir)
}
