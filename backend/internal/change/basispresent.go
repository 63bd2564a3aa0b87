package change

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/store/state"
)

// verifyNow verifies an item that is being carried out against the disk.
func (r *run) verifyNow(ctx context.Context, item *Item) error {
	if item.Basis == nil {
		item.Basis = r.basisOfFirstJournal(item)
	}
	now, err := r.observe(item, item.Basis)
	if err != nil {
		return err
	}
	return item.verify(ctx, now)
}

// observe reads the present state of all that a Basis covers, but for what the item itself has changed by now.
func (r *run) observe(item *Item, was *Basis) (now *Basis, err error) {
	now = &Basis{Plan: was.Plan, Worktree: was.Worktree, Title: was.Title, Notes: was.Notes, Files: maps.Clone(was.Files), Marks: map[Mark]map[string]bool{}}
	locate := func(origin string) string { return r.locate(item, origin) }
	for _, log := range was.Logs {
		dir := locate(log.Dir)
		log.taken = item.takes(log.Dir) && (r.resumed || item.prepared)
		if log, err = log.in(dir); err != nil {
			return nil, err
		}
		now.Logs = append(now.Logs, log)
	}
	now.addFolders(r.home, item, locate)
	for mark, ids := range was.Marks {
		if now.Marks[mark], err = r.observeMark(item, mark, ids); err != nil {
			return nil, err
		}
	}
	for _, file := range item.fileChanges() {
		// Once the item is prepared, each file is compared just before it is replaced instead.
		if _, seen := was.Files[file.Path]; seen && !r.resumed && !item.prepared {
			if now.Files[file.Path], err = file.look(); err != nil {
				return nil, err
			}
			now.Files[file.Path] = item.discreetly(file.Path, now.Files[file.Path])
		}
	}
	return now, nil
}

// locate gives where a path of the home lies now, which may be in the item's entry or stage.
func (r *run) locate(item *Item, origin string) string {
	for _, part := range item.taken() {
		if moved := filepath.Join(bin.Folder(r.home), item.Entry, part.Name); part.Origin == origin && fsx.Exists(moved) {
			return moved
		}
	}
	for i, arrival := range item.arrivals() {
		if moved := r.stageOf(item).replaced(i); arrival.From == origin && fsx.Exists(moved) {
			return moved
		}
	}
	return r.home.Join(origin)
}

func (i *Item) takes(origin string) bool {
	return slices.ContainsFunc(i.taken(), func(part bin.Part) bool { return part.Origin == origin })
}

// in gives the position of the log that is current in a folder. DSH may have added a generation.
func (p LogPosition) in(dir string) (LogPosition, error) {
	entries, err := os.ReadDir(dir)
	if p.path = ""; err != nil && !fsx.IsAbsent(dir) {
		return p, err
	}
	var current *sessionlog.Name
	for _, entry := range entries {
		if name, isLog := sessionlog.ParseName(entry.Name()); isLog && !entry.IsDir() && (current == nil || name.Beats(*current)) {
			current, p.File = &name, entry.Name()
		}
	}
	if stamp := fsx.StampOf(filepath.Join(dir, p.File)); p.File != "" && stamp != (fsx.Stamp{}) {
		p.path, p.Bytes, p.Modified = filepath.Join(dir, p.File), stamp.Size, stamp.Time().UnixMilli()
	}
	return p, nil
}

func (r *run) observeMark(item *Item, mark Mark, was map[string]bool) (map[string]bool, error) {
	var has func(id string) bool
	var err error
	switch {
	case len(was) == 0:
	case mark == MarkFavorite || mark == MarkLocked:
		marks, _ := r.marks.get(r.Catalog.MarkFiles.Paths(), func() (*state.Marks, error) { return r.Catalog.MarkFiles.Read(), nil })
		has = func(id string) bool { return hasMark(marks, mark, id) }
		// An archive can be undone, and a purge is how a full disk gets room, so neither waits for a broken list.
		if err = map[Mark]error{MarkFavorite: marks.FavoritesErr, MarkLocked: marks.LocksErr}[mark]; item.pack() == nil && !item.Traits.Concerns.NeedsMarks {
			err = nil
		}
	case r.resumed || item.Status == Done:
		return was, nil
	default:
		var flags registry.Flags
		flags, err = r.registry.get([]string{r.home.Registry()}, func() (registry.Flags, error) { return registry.ReadFlags(r.home.Registry()) })
		has = func(id string) bool {
			if mark == MarkPinned {
				return flags.Pinned(id)
			}
			return !flags.Archived(id)
		}
	}
	if err != nil {
		return nil, err
	}
	now := make(map[string]bool, len(was))
	for id := range was {
		now[id] = has(id)
	}
	return now, nil
}

func hasMark(marks *state.Marks, mark Mark, id string) bool {
	if mark == MarkLocked {
		return marks.Locked(id)
	}
	_, starred := marks.Favorite(id)
	return starred
}

// logFolder is the fingerprint of a conversation's own folder, whose content is listed piece by piece.
const logFolder = "log"

// addFolders fingerprints what an item takes away. It names things by conversation, so that they may move meanwhile.
func (b *Basis) addFolders(home layout.Home, item *Item, locate func(origin string) string) {
	b.Folders, b.paths = map[string]string{}, map[string]string{}
	add := func(name, at, sum string) {
		// One id may have several folders.
		for b.paths[name] != "" {
			name += "+"
		}
		if sum != "" {
			b.Folders[name], b.paths[name] = sum, at
		}
	}
	for _, one := range append([]*Item{item}, withStatus(Planned, item.Then)...) {
		for _, part := range one.taken() {
			switch at := locate(part.Origin); {
			case part.ID == "":
				add(part.Origin, at, fingerprint(at, part.Origin))
			case b.logIn(part.Origin) == nil:
				add(path.Join(part.ID, path.Base(part.Origin)), at, fingerprint(at, part.Origin))
			default:
				add(part.ID, at, logFolder)
				for _, name := range besideLogs(at) {
					add(path.Join(part.ID, name), filepath.Join(at, name), fingerprint(filepath.Join(at, name), path.Join(part.Origin, name)))
				}
			}
		}
	}
	if item.Traits.TakesEntry {
		entry := filepath.Join(bin.Folder(home), item.Entry)
		add("entry", entry, fingerprint(entry, "", bin.ManifestFile))
	}
}

// besideLogs lists what a conversation's folder holds that loading or moving the conversation does not write.
func besideLogs(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); !catalog.IsLogLike(name) && !fsx.IsClutter(name) && name != moves.LeaseFile && name != moves.RecordFile {
			names = append(names, name)
		}
	}
	return names
}

// contentOf does not go by times, which an edit may keep and a copy may not. A size is enough for a log, which only
// grows, and for what was written once and in bulk: snapshots, attachments and entries of the bin.
func contentOf(file, origin string) string {
	isBulk := origin == "" || layout.AttachmentDigest(origin) != "" || slices.Contains(strings.Split(origin, "/"), snapshot.FolderName)
	if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() && !isBulk && !catalog.IsLogLike(path.Base(origin)) {
		if sum, err := fsx.Hash(file); err == nil {
			return sum
		}
	}
	// Windows's folder lists give a size late.
	return strconv.FormatInt(fsx.StampOf(file).Size, 10)
}

// fingerprint sums up the names and contents of the files at or below a path. It is empty where there are none.
// Origin is the path's own place in the home, or empty for an entry of the bin.
func fingerprint(root, origin string, except ...string) string {
	hash, files := sha256.New(), 0
	_ = filepath.WalkDir(root, func(at string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(root, at)
		if err != nil || entry.IsDir() || fsx.IsClutter(name) || name == moves.LeaseFile || slices.Contains(except, name) {
			return nil
		}
		name, place := filepath.ToSlash(name), ""
		if origin != "" {
			place = path.Join(origin, name)
		}
		_, _ = fmt.Fprintln(hash, name, contentOf(at, place))
		files++
		return nil
	})
	if files == 0 {
		return ""
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// reread holds what was read from some files, and reads again only once one of them has changed.
type reread[T any] struct {
	stamps []fsx.Stamp
	value  T
	err    error
}

func (r *reread[T]) get(paths []string, read func() (T, error)) (T, error) {
	stamps := jsonx.List(paths, fsx.StampOf)
	if !slices.Equal(stamps, r.stamps) || r.err != nil {
		r.stamps = stamps
		r.value, r.err = read()
	}
	return r.value, r.err
}
