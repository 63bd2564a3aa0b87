package checkpoint

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// maxObjectBytes is above the highest size limit that can be set.
const maxObjectBytes = 2 << 30

// ErrDamaged says that a checkpoint lacks something, or has it with other bytes.
const ErrDamaged wording.Kind = "checkpoint-damaged"

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	// The options are constants, and so cannot be refused.
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxObjectBytes))
	return decoder
})

// Reader reads one workspace's checkpoints. It takes no lock, and keeps no file open. It is for one goroutine at a time.
type Reader struct {
	packs *packs
	trees map[Sum][]Entry
}

// OpenReader opens the store that a Span or a Workspace names.
func OpenReader(home layout.Home, store string) (*Reader, error) {
	if !isStoreName(store) {
		return nil, ErrDamaged.New("path", store)
	}
	if w := readWorkspace(home, store); errors.Is(w.Err, fsx.ErrTooNew) {
		return nil, w.Err
	}
	return newReader(openPacks(home.Writer, filepath.Join(Dir(home), store))), nil
}

func newReader(all *packs) *Reader { return &Reader{packs: all, trees: map[Sum][]Entry{}} }

// Bytes gives a file's content or a link's target, checked against its sum.
func (r *Reader) Bytes(sum Sum) ([]byte, error) {
	data, err := r.read(sum)
	// Cleaning may have moved it to a new pack.
	for try := 0; err != nil && try < 2 && r.isStale(); try++ {
		r.packs = openPacks(r.packs.writer, r.packs.dir)
		data, err = r.read(sum)
	}
	return data, err
}

func (r *Reader) isStale() bool {
	for _, p := range r.packs.whole {
		if fsx.StampOf(p.path).Size != p.size {
			return true
		}
	}
	return errors.Is(r.packs.err, fs.ErrNotExist)
}

func (r *Reader) read(sum Sum) ([]byte, error) {
	p, o := r.packs.find(sum)
	if p == nil && r.packs.err != nil {
		return nil, r.packs.err
	}
	if p == nil {
		return nil, ErrDamaged.New("path", r.packs.dir)
	}
	data, err := p.read(o)
	if errors.Is(err, ErrDamaged) {
		_ = r.packs.writer.WriteFile(filepath.Join(r.packs.dir, damagedFile), nil)
	}
	return data, err
}

func (p *pack) read(o object) ([]byte, error) {
	file, err := fsx.Open(p.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	frame, err := p.frame(file, o)
	if err != nil && !errors.Is(err, errBadPack) {
		return nil, err
	}
	data, err := decompressor().DecodeAll(frame, nil)
	if err != nil || sha256.Sum256(data) != o.sum {
		return nil, ErrDamaged.New("path", p.path)
	}
	return data, nil
}

func (r *Reader) tree(sum Sum) ([]Entry, error) {
	if entries, known := r.trees[sum]; known || sum.IsZero() {
		return entries, nil
	}
	data, err := r.Bytes(sum)
	if err != nil {
		return nil, err
	}
	entries, whole := parseTree(data)
	for _, entry := range entries {
		// A name from a damaged store must not lead out of its folder, or into a repository.
		whole = whole && entry.Name != "" && entry.Name != "." && entry.Name != ".." &&
			!strings.ContainsAny(entry.Name, "/"+string(filepath.Separator)) && (entry.Kind == Repository) == isGit(entry.Name)
	}
	if !whole {
		return nil, ErrDamaged.New("path", r.packs.dir)
	}
	r.trees[sum] = entries
	return entries, nil
}

// Change is a path, with forward slashes, that differs between two checkpoints.
type Change struct {
	Path          string
	Before, After Entry
}

// Diff lists what differs, each folder before its content. The zero Sum is an empty workspace. Nothing is listed below a
// folder that either checkpoint did not enter.
func (r *Reader) Diff(before, after Sum) (changes []Change, err error) {
	err = r.diff("", before, after, func(change Change) { changes = append(changes, change) })
	return changes, err
}

func (r *Reader) diff(folder string, before, after Sum, found func(Change)) error {
	if before == after {
		return nil
	}
	olds, err := r.tree(before)
	if err != nil {
		return err
	}
	news, err := r.tree(after)
	for err == nil && len(olds)+len(news) > 0 {
		var c Change
		switch {
		case len(news) == 0 || len(olds) > 0 && olds[0].Name < news[0].Name:
			c.Path, c.Before, olds = olds[0].Name, olds[0], olds[1:]
		case len(olds) == 0 || olds[0].Name != news[0].Name:
			c.Path, c.After, news = news[0].Name, news[0], news[1:]
		default:
			c, olds, news = Change{olds[0].Name, olds[0], news[0]}, olds[1:], news[1:]
		}
		if c.Before == c.After {
			continue
		}
		c.Path = path.Join(folder, c.Path)
		if c.Before.Kind != Folder || c.After.Kind != Folder || c.Before.Mode != c.After.Mode {
			found(c)
		}
		if c.Before.Kind != Excluded && c.After.Kind != Excluded {
			err = r.diff(c.Path, c.Before.treeSum(), c.After.treeSum(), found)
		}
	}
	return err
}

func (e *Entry) treeSum() Sum {
	if e.Kind == Folder {
		return e.Sum
	}
	return Sum{}
}

// Gaps lists what a checkpoint names but does not hold, each as the After of a Change.
func (r *Reader) Gaps(checkpoint Sum) (gaps []Change, err error) {
	err = r.diff("", Sum{}, checkpoint, func(change Change) {
		if !change.After.Kind.isStored() && change.After.Kind != Repository {
			gaps = append(gaps, change)
		}
	})
	return gaps, err
}
