package disk

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

// graceTime spares what DSH has only just stored: the log follows a moment later.
const graceTime = 10 * time.Minute

// stored is one attachment in DSH's store.
type stored struct {
	digest string
	// places are its files in the home: an image's object, or a file's object and a hard link for each of its names.
	places   []string
	bytes    int64
	storedAt time.Time
}

// readStore gives the attachments by their digests. What else lies there is not DSH's, and is left alone.
func readStore(ctx context.Context, home layout.Home) (map[string]*stored, error) {
	all := map[string]*stored{}
	var mutex sync.Mutex
	var links fsx.HardLinks
	var failures []error
	failed := func(_ string, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		failures = append(failures, err)
	}
	visit := func(file string, entry fs.DirEntry) bool {
		place := placeIn(home.Dir, file)
		digest := layout.AttachmentDigest(place)
		if digest == "" || !entry.Type().IsRegular() {
			return entry.IsDir()
		}
		info, err := entry.Info()
		if err != nil {
			failed(file, err)
			return false
		}
		links.Add(file, info)
		mutex.Lock()
		defer mutex.Unlock()
		a := cmp.Or(all[digest], &stored{digest: digest})
		all[digest], a.places, a.bytes = a, append(a.places, place), a.bytes+info.Size()
		if info.ModTime().After(a.storedAt) {
			a.storedAt = info.ModTime()
		}
		return false
	}
	stores := jsonx.List([]string{"objects", "file-objects", "files"}, func(name string) string { return filepath.Join(home.Attachments(), name) })
	unwalked := walk(ctx, stores, visit, failed)
	repeats, err := links.Repeats(ctx)
	for file, bytes := range repeats {
		all[layout.AttachmentDigest(placeIn(home.Dir, file))].bytes -= bytes
	}
	for _, a := range all {
		slices.Sort(a.places)
	}
	return all, cmp.Or(unwalked, err, errors.Join(failures...))
}

func isNamed(place string) bool { return isAtOrBelow(place, "attachments/v1/files") }

func (a *stored) isImage() bool {
	return !slices.ContainsFunc(a.places, func(place string) bool { return !isAtOrBelow(place, "attachments/v1/objects") })
}

// name is a file's own. Only a log knew an image's, so that gets its digest and type.
func (a *stored) name(home layout.Home) string {
	if at := slices.IndexFunc(a.places, isNamed); at >= 0 {
		return path.Base(a.places[at])
	}
	var start []byte
	if file, err := fsx.Open(home.Join(a.places[0])); err == nil {
		start, _ = io.ReadAll(io.LimitReader(file, 512))
		_ = file.Close()
	}
	if kind, isImage := strings.CutPrefix(http.DetectContentType(start), "image/"); isImage {
		return a.digest[:8] + "." + kind
	}
	return a.digest[:8]
}

// guard refuses what a message is about to name, and a store behind a link, which another home may share.
func (a *stored) guard(current *change.State, inDSH unlogged) error {
	if slices.Contains(inDSH.unsent, a.digest) {
		return wording.New("attachment-unsent")
	}
	if current.Now.Sub(a.storedAt) < graceTime {
		return wording.New("attachment-recent")
	}
	for _, place := range a.places {
		if err := fsx.Confine(current.Home.Dir, current.Home.Join(place)); err != nil {
			return err
		}
	}
	return current.GuardFinished(a.digest)
}

// guardLogsSeen refuses while there may be a log that the search does not reach, or whose format is not known.
func guardLogsSeen(current *change.State) error {
	problems := []error{current.GuardStore(), current.ListErr}
	for _, folder := range current.Folders {
		if folder.Fault != nil && (folder.Header.ID == "" || folder.TooNew()) {
			problems = append(problems, folder.Fault.Why)
		}
	}
	for _, file := range current.Home.PatchFiles() {
		text, err := fsx.ReadText(file)
		if root, _, flaw := config.ParsePatch(string(text)); flaw != nil && persistenceRow().Match(text) || movesLogs(root, current.Home) {
			err = wording.New("attachments-logs-elsewhere", "path", file)
		}
		// A file among the profiles has no patch file below it.
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

var (
	persistenceRow = lazy.Regexp(`session-persistence`)
	usualRoot      = lazy.Regexp(`^dshHomePath\(["']sessions["']\)$`)
)

// movesLogs looks through a patch file for a row that has DSH keep its logs elsewhere, or by another backend.
func movesLogs(node *yaml.Node, home layout.Home) bool {
	if node == nil {
		return false
	}
	var row struct {
		ID, Name string
		Config   struct{ Root yaml.Node }
	}
	if node.Kind == yaml.MappingNode && node.Decode(&row) == nil && persistenceRow().MatchString(row.ID+row.Name) {
		root := strings.TrimSpace(row.Config.Root.Value)
		isUsual := root == "" || usualRoot().MatchString(root) || filepath.IsAbs(root) && layout.SameFolder(root, home.Sessions())
		if !isUsual || !strings.HasSuffix(cmp.Or(row.Name, row.ID), "session-persistence-jsonl") {
			return true
		}
	}
	return slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return movesLogs(child, home) })
}
