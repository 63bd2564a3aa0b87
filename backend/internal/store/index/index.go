// Package index keeps what one pass over each log found: its title, tokens, prompts, replies and written files.
// There is a file for each log, which is replaced whole. So processes need no lock, a stop loses only the logs that
// were being read, and removing a file leaves nothing of its conversation.
package index

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

const (
	nameLength  = 24
	draftSuffix = ".tmp"
	// abandonedAfter is the age at which a draft must be that of a process which was killed.
	abandonedAfter = 10 * time.Minute
)

var ownName = lazy.Regexp(`^[0-9a-f]{24}(\.\d+\.tmp)?$`)

// Log is a log as the catalog saw it.
type Log struct {
	Path      string
	Stamp     fsx.Stamp
	CreatedAt int64
	Cwd       string
}

// Index is one home's. Its methods may be called from any goroutine.
type Index struct {
	home   layout.Home
	folder string
	// known has a cacheEntry for each log that this process has met, by its file's name.
	known sync.Map
}

type cacheEntry struct {
	// record is nil if the log could not be read.
	record *Record
	// unsaved says that the last try left no file.
	unsaved bool
}

// New reads and creates nothing.
func New(home layout.Home) *Index { return &Index{home: home, folder: home.Keeper("index")} }

// Exists says whether anything was ever stored.
func (x *Index) Exists() bool { return fsx.Exists(x.folder) }

// nameOf depends on the log's place and generation, so one that was moved or migrated is a new one.
func (x *Index) nameOf(log Log) string {
	sum := sha256.Sum256([]byte(strings.TrimPrefix(log.Path, x.home.Dir)))
	return hex.EncodeToString(sum[:nameLength/2])
}

func (x *Index) cached(name string) cacheEntry {
	value, _ := x.known.Load(name)
	known, _ := value.(cacheEntry)
	return known
}

// KeepOnly removes all that is stored of other logs than these.
func (x *Index) KeepOnly(logs []Log) error {
	wanted := make(map[string]bool, len(logs))
	for _, log := range logs {
		wanted[x.nameOf(log)] = true
	}
	var entries []fs.DirEntry
	// What lies there is the Linux build's, which names its files otherwise.
	if !fsx.InWSL(x.folder) {
		entries, _ = os.ReadDir(x.folder)
	}
	present := make(map[string]bool, len(entries))
	var failures []error
	for _, entry := range entries {
		name := entry.Name()
		if wanted[name] {
			present[name] = true
		} else if ownName().MatchString(name) && (!wanted[name[:nameLength]] || isAbandoned(entry)) {
			if err := os.Remove(filepath.Join(x.folder, name)); !errors.Is(err, fs.ErrNotExist) {
				failures = append(failures, err)
			}
		}
	}
	for key := range x.known.Range {
		if name, _ := key.(string); !wanted[name] || !present[name] && !x.cached(name).unsaved {
			x.known.Delete(name)
		}
	}
	return errors.Join(failures...)
}

func isAbandoned(draft fs.DirEntry) bool {
	info, err := draft.Info()
	return err == nil && time.Since(info.ModTime()) > abandonedAfter
}

// Summary gives a sound log's title and times. Unless it may update the index, it has them only if they are stored.
func (x *Index) Summary(ctx context.Context, log Log, mayUpdate bool) (sessionlog.Summary, bool) {
	record, _ := x.current(log, nil)
	if record == nil && mayUpdate {
		record, _ = x.update(ctx, log, nil)
	}
	if record == nil || record.Damaged {
		return sessionlog.Summary{}, false
	}
	return record.Summary, true
}

// current answers without the log. If it cannot, it tells how many of the log's bytes it expects to have to read.
func (x *Index) current(log Log, visit func(*Block) bool) (_ *Record, unread int64) {
	name := x.nameOf(log)
	if known := x.cached(name).record; visit == nil && known != nil && known.isOf(log) {
		return known, 0
	}
	path := filepath.Join(x.folder, name)
	file, err := openStored(path)
	if err != nil {
		return nil, log.Stamp.Size
	}
	defer func() { _ = file.Close() }()
	if !file.record.isOf(log) {
		if grown := log.Stamp.Size - file.record.stamp.Size; grown > 0 {
			return nil, grown
		}
		return nil, log.Stamp.Size
	}
	if visit != nil && file.blocks(visit) != nil {
		_ = os.Remove(path)
		return nil, log.Stamp.Size
	}
	x.known.Store(name, cacheEntry{record: file.record})
	return file.record, 0
}
