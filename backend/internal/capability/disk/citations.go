package disk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/system/recycle"
	"dsh-keeper/backend/internal/wording"
)

var (
	// searchedWhole are the places in a home where every file counts. Each may itself be a link.
	searchedWhole = append([]string{"sessions", "storages", "session-tools"}, binPlaces...)
	// unsearched hold no reference of their own: caches, programs, diagnostics, and Keeper's records, whose queue and
	// journal name the very attachments that are being cleaned.
	unsearched = append([]string{"attachments", "logs", "profiles", "keeper"}, cachePlaces...)
	installed  = []string{"node_modules", ".git", ".venv", "__pycache__"}
	// storeEndings tell, in the rest of a home, what a plugin or the user may have written from programs and media.
	storeEndings = []string{".json", ".yml", ".yaml", ".toml", ".md", ".txt", ".db", ".db-wal", ".sqlite", ".sqlite-wal", ".sqlite3", ".sqlite3-wal"}
)

// source is a file that may name an attachment.
type source struct {
	path string
	// name is the one that it had in the home. A bin entry numbers its parts.
	name string
	// inDSH says that it lies in sessions/, and replaced that DSH may be about to save it.
	inDSH, replaced bool
	// inBin leads the reason why it cannot be searched, for a file in a bin, where Doctor does not look.
	inBin wording.Kind
}

// citations remembers which digests each file names, so that a preview and its confirmation read only what has changed.
type citations struct {
	mutex  sync.Mutex
	wanted map[string]bool
	known  map[string]searched
}

type searched struct {
	stamp fsx.Stamp
	found []string
	err   error
}

// find gives a file that names each digest, where there is one. With problems, it may have missed some.
func (c *citations) find(ctx context.Context, home layout.Home, trash string, digests []string, progress change.Progress) (namedIn map[string]string, problems error) {
	sources, problems := sourcesOf(ctx, home, trash)
	c.mutex.Lock()
	wanted, known := c.wanted, c.known
	c.mutex.Unlock()
	if slices.ContainsFunc(digests, func(digest string) bool { return !wanted[digest] }) {
		wanted, known = map[string]bool{}, nil
		for _, digest := range digests {
			wanted[digest] = true
		}
	}
	results := make([]searched, len(sources))
	var done atomic.Int64
	if err := fsx.OnAllCores(ctx, len(sources), func(i int) {
		results[i] = known[sources[i].path].renewed(ctx, sources[i], wanted)
		progress.Report(int(done.Add(1)), len(sources))
	}); err != nil {
		return nil, err
	}
	namedIn, known = map[string]string{}, make(map[string]searched, len(sources))
	failures := []error{problems}
	for i, result := range results {
		if known[sources[i].path] = result; result.err != nil {
			failures = append(failures, result.err)
		}
		for _, digest := range result.found {
			namedIn[digest] = cmp.Or(namedIn[digest], sources[i].path)
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.wanted, c.known = wanted, known
	return namedIn, errors.Join(failures...)
}

func (was searched) renewed(ctx context.Context, from source, wanted map[string]bool) searched {
	// Windows's folder lists give a size late.
	info, err := os.Stat(from.path)
	switch {
	case err != nil:
	case info.IsDir():
		err = wording.New("attachments-link", "path", from.path)
	case info.Size() == 0 || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) != 0:
	case was.err == nil && was.stamp == fsx.StampFrom(info):
		return was
	default:
		search := searcher{wanted: wanted}
		if err = search.inFile(ctx, from, info.Size()); err == nil {
			return searched{stamp: fsx.StampFrom(info), found: search.found}
		}
	}
	if hasGone(from.path, err) {
		return searched{}
	}
	if err != nil && from.inBin != "" {
		err = from.inBin.New().Because(err)
	}
	return searched{err: err}
}

type sourceFinder struct {
	home layout.Home

	mutex   sync.Mutex
	sources map[string]source
	names   map[string]string
	err     []error
}

// sourcesOf gives the files of the home, and of the conversations in the system's bin, in the order of their paths.
func sourcesOf(ctx context.Context, home layout.Home, trash string) ([]source, error) {
	f := &sourceFinder{home: home, sources: map[string]source{}, names: map[string]string{}}
	recycled, err := recycle.Folders(bin.Folder(home), trash)
	if err != nil {
		f.err = append(f.err, wording.New("attachments-trash-unread").Because(err))
	}
	whole := slices.DeleteFunc(recycled, func(dir string) bool { return !holdsConversation(dir) || !f.entersEntry(dir) })
	for _, place := range searchedWhole {
		whole = append(whole, home.Join(place))
	}
	err = cmp.Or(walk(ctx, whole, f.visitWhole, f.failed), walk(ctx, []string{home.Dir}, f.visitRest, f.failed))
	slices.SortFunc(f.err, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	sources := slices.SortedFunc(maps.Values(f.sources), func(a, b source) int { return cmp.Compare(a.path, b.path) })
	return sources, errors.Join(append(f.err, err)...)
}

// holdsConversation tells an entry of Keeper's, or the folder of a conversation or of a workspace's conversations, from the
// user's other things in the system's bin.
func holdsConversation(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if _, err := strconv.Atoi(entry.Name()); err == nil && fsx.Exists(filepath.Join(dir, bin.ManifestFile)) {
			return true
		}
		if !entry.IsDir() {
			return hasLogName(entry)
		}
		below, _ := os.ReadDir(filepath.Join(dir, entry.Name()))
		return slices.ContainsFunc(below, hasLogName)
	})
}

func hasLogName(entry fs.DirEntry) bool {
	_, isLog := sessionlog.ParseName(entry.Name())
	return isLog
}

// entersEntry is false for snapshots, and for attachments, whose manifest names just what it holds.
func (f *sourceFinder) entersEntry(dir string) bool {
	entry := bin.Open(dir)
	if entry == nil {
		return true
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, part := range entry.Parts {
		f.names[entry.Path(part)] = filepath.Base(part.Origin)
	}
	return entry.Kind != bin.Attachments && entry.Kind != bin.Snapshots
}

func (f *sourceFinder) failed(_ string, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.err = append(f.err, err)
}

func (f *sourceFinder) add(path string) {
	at := placeIn(f.home.Dir, path)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	from := source{path: path, name: cmp.Or(f.names[path], filepath.Base(path)), inDSH: isAtOrBelow(at, "sessions"), replaced: isAtOrBelow(at, "storages")}
	if isAtOrBelow(at, "keeper/bin") {
		from.inBin = "attachments-in-bin"
	} else if !strings.HasPrefix(path, f.home.Dir+string(filepath.Separator)) {
		from.inBin = "attachments-in-trash"
	}
	f.sources[path] = from
}

func (f *sourceFinder) visitWhole(path string, entry fs.DirEntry) (enter bool) {
	switch {
	case slices.Contains(unsearched, placeIn(f.home.Dir, path)), fsx.IsClutter(entry.Name()):
	case strings.HasSuffix(entry.Name(), "-shm") && !entry.IsDir():
		// This is SQLite's index of pages. It has no text, and Windows refuses to read the bytes that SQLite locks in it.
	case entry.Name() == snapshot.FolderName && !entry.Type().IsRegular() && filepath.Dir(filepath.Dir(path)) != f.home.Sessions():
		// Snapshots are copies of project files.
	case !entry.IsDir():
		f.add(path)
	default:
		return filepath.Dir(path) != bin.Folder(f.home) || f.entersEntry(path)
	}
	return false
}

// visitRest follows no link to a folder, which could lead to anything.
func (f *sourceFinder) visitRest(path string, entry fs.DirEntry) (enter bool) {
	at, name := placeIn(f.home.Dir, path), strings.ToLower(entry.Name())
	if slices.Contains(searchedWhole, at) || slices.Contains(unsearched, at) || slices.Contains(installed, name) {
		return false
	}
	if !entry.IsDir() && (catalog.IsLogLike(name) || slices.Contains(storeEndings, filepath.Ext(name))) {
		f.add(path)
	}
	return entry.IsDir()
}
