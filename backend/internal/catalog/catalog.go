// Package catalog is the read model: one Conversation value for every list and plan. It writes nothing.
package catalog

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/host"
)

// Catalog reads one home, and remembers enough to read only what changed.
type Catalog struct {
	// MarkFiles may be changed before the first View.
	MarkFiles state.MarkFiles
	home      layout.Home
	detector  *host.Detector
	summaries summaries
	bin       bin.Lister
	watcher   watcher
	progress  atomic.Pointer[func(done, total int)]

	reading sync.Mutex
	last    atomic.Pointer[View]
	// cacheDue says that a later reading of the single cache file has been arranged.
	cacheDue atomic.Bool
}

// New makes a Catalog. Nothing is read until a View is asked for.
func New(home layout.Home, detector *host.Detector) *Catalog {
	catalog := &Catalog{home: home, detector: detector, summaries: summaries{byLog: map[string]summary{}, endings: map[string]ending{}}}
	catalog.watcher.home, catalog.watcher.addWatch = home, (*systemWatcher).Add
	catalog.MarkFiles = state.MarkFiles{Home: home, Forge: plugins.FindForge()}
	catalog.OnReading(func(int, int) {})
	return catalog
}

// OnReading reports progress whenever a View or the index has to read whole logs.
func (c *Catalog) OnReading(progress func(done, total int)) { c.progress.Store(&progress) }

// Progress gives what OnReading was given.
func (c *Catalog) Progress() func(done, total int) { return *c.progress.Load() }

// View gives the home as it is. While Watch runs, it reads only what the watcher saw change.
func (c *Catalog) View(ctx context.Context) (*View, error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	earlier, changed := c.last.Load(), c.watcher.take()
	if earlier == nil {
		earlier, changed.everything = &View{}, true
	}
	if changed.nothing() {
		return earlier, nil
	}
	changed.putsOffCache = c.canPutOffCache(earlier, changed)
	view, err := c.read(ctx, earlier, changed)
	if err != nil {
		c.Invalidate()
		return nil, err
	}
	c.last.Store(view)
	c.watcher.cover(view)
	return view, nil
}

// Last gives the latest View without reading anything, or nil.
func (c *Catalog) Last() *View { return c.last.Load() }

// Fresh is View without trusting the watcher. Every change is planned on one.
func (c *Catalog) Fresh(ctx context.Context) (*View, error) {
	c.watcher.note(func(changed *changes) { changed.everything = true })
	return c.View(ctx)
}

// Invalidate makes the next View look at every folder, and wakes Watch's listener.
func (c *Catalog) Invalidate() {
	c.watcher.note(func(changed *changes) { changed.everything = true })
	c.watcher.wake()
}

func (c *Catalog) read(ctx context.Context, earlier *View, changed changes) (view *View, err error) {
	view = &View{Home: c.home, MarkFiles: c.MarkFiles, summaries: &c.summaries}
	known, stale := earlier.Tree, func(folder *Folder) bool {
		return changed.everything || changed.folders[folder.Dir] || movedOn(folder, earlier.Stores, view.Stores)
	}
	// One core parses the single cache file, so the others look into the folders meanwhile. The folders are listed again
	// afterwards: a conversation that began in between would otherwise pass for a record with no log.
	var ahead sync.WaitGroup
	if len(known.Folders) == 0 && fsx.Exists(c.home.CacheFile()) {
		known, stale = Tree{}, func(*Folder) bool { return false }
		// With no other records, the end of nearly every log will be needed, and each is opened only once for both.
		withEnds := !fsx.Exists(c.home.CacheFolder())
		ahead.Go(func() { err = known.scan(ctx, c.home, known.list(ctx, c.home), nil, stale, withEnds) })
	}
	view.Stores = readStores(ctx, c.home, earlier.Stores, changed)
	view.Marks = c.MarkFiles.Read()
	places := view.list(ctx, c.home)
	if ahead.Wait(); err == nil {
		err = view.scan(ctx, c.home, places, known.Folders, stale, false)
	}
	if err != nil {
		return nil, err
	}
	c.summaries.keepOnly(view.Folders)
	var detecting sync.WaitGroup
	detecting.Go(func() { view.Host = c.detector.Detect(ctx, view.logs()) })
	view.arrange()
	detecting.Wait()
	return view, view.describeAndSort(ctx, c.Progress())
}

func (t Tree) logs() []host.Log {
	logs := make([]host.Log, 0, len(t.Folders))
	for _, folder := range t.Folders {
		if folder.Log != "" {
			logs = append(logs, host.Log{Dir: folder.Dir, Path: folder.Log, Size: folder.Stamp.Size, ModTime: folder.Stamp.Time()})
		}
	}
	return logs
}

// LookForHost tells DSH's state now, and reports a difference from the last View as a change. No file shows one.
func (c *Catalog) LookForHost(ctx context.Context) host.Status {
	view := c.last.Load()
	if view == nil {
		view = &View{}
	}
	status := c.detector.Detect(ctx, view.logs())
	if ctx.Err() == nil && !reflect.DeepEqual(status, view.Host) {
		c.watcher.note(func(changed *changes) { changed.other = true })
		c.watcher.wake()
	}
	return status
}

// Bin lists Keeper's bin.
func (c *Catalog) Bin() ([]*bin.Entry, error) { return c.bin.List(c.home) }

// InBin gives the conversation in the bin entry with this id, or nil. One that was set aside can be read only there.
func (c *Catalog) InBin(id string) *Conversation {
	entries, _ := c.Bin()
	for _, entry := range entries {
		if entry.Entry != id || len(entry.Parts) == 0 || fsx.Confine(entry.Dir, entry.Path(entry.Parts[0])) != nil {
			continue
		}
		part := entry.Parts[0]
		if folder := Inspect(c.home, entry.Path(part), c.home.Join(part.Origin)); folder.Log != "" {
			return &Conversation{Folder: folder, ID: entry.ID, Title: entry.Title, Labels: entry.Labels(), Problem: folder.Fault}
		}
	}
	return nil
}
