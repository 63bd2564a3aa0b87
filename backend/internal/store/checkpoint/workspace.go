package checkpoint

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	workspaceFile  = "workspace.json"
	storeNameBytes = 8
	lockRetry      = 3 * time.Millisecond
	lockTimeout    = 10 * time.Minute
)

// Dir holds all of a home's checkpoints.
func Dir(home layout.Home) string { return home.Keeper("checkpoints") }

// Workspace is the record of one store.
type Workspace struct {
	Version int `json:"version"`
	// Path is the real path that the folder had at the time Since. A later relink leads on from there.
	Path  string `json:"path"`
	Since int64  `json:"since"`
	// Checkpoints are the latest ones and those taken by hand, oldest first. Spans name the rest.
	Checkpoints []Listed `json:"checkpoints"`
	// Rules tells the workspace's .gitignore, as it was at a refusal, from a later one.
	Rules Sum `json:"rules,omitzero"`
	// Refusal says why the last one was not taken, at the time RefusedAt.
	Refusal   *wording.Reason `json:"refusal,omitempty"`
	RefusedAt int64           `json:"refusedAt,omitempty"`

	// Store is its folder's name. Err says why the record cannot be read.
	Store  string `json:"-"`
	Err    error  `json:"-"`
	dir    string
	writer fsx.Writer
}

// Listed is a checkpoint in a Workspace.
type Listed struct {
	Checkpoint Sum   `json:"checkpoint"`
	At         int64 `json:"at"`
	ByHand     bool  `json:"byHand,omitempty"`
}

// Latest is the zero Listed where there is none.
func (w *Workspace) Latest() Listed {
	if len(w.Checkpoints) == 0 {
		return Listed{}
	}
	return w.Checkpoints[len(w.Checkpoints)-1]
}

// Bytes is the space that its store takes.
func (w *Workspace) Bytes() int64 { return fsx.Measure(w.dir).Bytes }

// Folder gives where the workspace is after these relinks.
func (w *Workspace) Folder(relinks moves.History) string { return relinks.Locate(w.Path, w.Since) }

func isStoreName(name string) bool {
	decoded, err := hex.DecodeString(name)
	return err == nil && len(decoded) == storeNameBytes
}

func readWorkspace(home layout.Home, store string) *Workspace {
	w := &Workspace{Store: store, dir: filepath.Join(Dir(home), store), writer: home.Writer}
	if _, err := fsx.ReadVersioned(filepath.Join(w.dir, workspaceFile), formatVersion, w); err != nil {
		return &Workspace{Store: store, Err: err, dir: w.dir, writer: w.writer}
	}
	return w
}

func (w *Workspace) save() error {
	w.Version = formatVersion
	return w.writer.WriteJSON(filepath.Join(w.dir, workspaceFile), w)
}

// Workspaces lists the stores.
func Workspaces(home layout.Home) (all []*Workspace) {
	names, _ := os.ReadDir(Dir(home))
	for _, name := range names {
		if name.IsDir() && isStoreName(name.Name()) {
			all = append(all, readWorkspace(home, name.Name()))
		}
	}
	return all
}

// storeOf finds a folder's store, or names a new one. Two processes come to the same name.
func storeOf(home layout.Home, root string, relinks moves.History) string {
	all := slices.DeleteFunc(Workspaces(home), func(w *Workspace) bool { return w.Path == "" })
	if at := slices.IndexFunc(all, func(w *Workspace) bool { return w.Folder(relinks) == root }); at >= 0 {
		return all[at].Store
	}
	// A store that has followed its folder keeps its name, which a new folder at the old path then cannot have.
	for name := root; ; {
		sum := sha256.Sum256([]byte(name))
		if name = hex.EncodeToString(sum[:storeNameBytes]); !slices.ContainsFunc(all, func(w *Workspace) bool { return w.Store == name }) {
			return name
		}
	}
}

// locked runs work while nobody else takes or cleans this store's checkpoints.
func locked(ctx context.Context, home layout.Home, store string, work func(*Workspace) error) error {
	if !fsx.Exists(home.Dir) {
		return layout.ErrHomeMissing.New("path", home.Dir)
	}
	if err := home.Writer.MkdirAll(Dir(home)); err != nil {
		return err
	}
	release, err := fsx.Lock(ctx, filepath.Join(Dir(home), store+".lock"), lockRetry, lockTimeout)
	if err != nil {
		return err
	}
	defer release()
	w := readWorkspace(home, store)
	// The packs and the spans hold all that a rewind needs, so a damaged record is begun again.
	if errors.Is(w.Err, fsx.ErrNotJSON) || errors.Is(w.Err, fsx.ErrWrongType) {
		w.Err = nil
	}
	if w.Err != nil {
		return w.Err
	}
	_, _ = home.Writer.Sweep(w.dir), mend(home.Writer, w.dir)
	return work(w)
}
