package checkpoint

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/zstd"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	// batchBytes of files go into one pack, so that a first checkpoint which is cut short keeps most of its work.
	batchBytes = 256 << 20
	// Files over hugeBytes are read one at a time.
	hugeBytes = 16 << 20
	// Each checkpoint opens every pack, so the small ones are joined once there are many.
	smallPackBytes, manySmallPacks = 1 << 20, 24
	// Reading a few files again costs less than writing the stat cache.
	fewFiles, fewBytes = 32, 1 << 20
	// inFlight is how long a checkpoint stays listed after the next, so that the bridge has time to name it in a Span.
	inFlight = 10 * time.Minute
	// retryLarge is how long the bridge is told that a workspace is too large before it is counted again with the same rules.
	retryLarge = 10 * time.Minute
)

// Limits say what is too much.
type Limits struct {
	// FileBytes is the largest file that is kept. Files and Bytes bound all that are.
	FileBytes, Files, Bytes int64
	// FreeBytes must be free on the home's disk.
	FreeBytes uint64
}

// UsualLimits are the Limits with this largest file.
func UsualLimits(fileBytes int64) Limits {
	return Limits{FileBytes: fileBytes, Files: 200_000, Bytes: 2 << 30, FreeBytes: 1 << 30}
}

// Request asks for a checkpoint of the folder with the real path Root.
type Request struct {
	Root    string
	Limits  Limits
	Relinks moves.History
	// ByHand keeps it though no Span names it.
	ByHand bool
}

// Taken is a new checkpoint.
type Taken struct {
	Checkpoint Sum `json:"checkpoint"`
	// Files counts the files and links that it holds, and Changed those that differ from the checkpoint before.
	Files   int `json:"files"`
	Changed int `json:"changed"`
	// Bytes is what it added to the store, and WorkspaceBytes the size of its files.
	Bytes          int64  `json:"bytes"`
	WorkspaceBytes int64  `json:"workspaceBytes"`
	Store          string `json:"store"`
}

// Take records a workspace. If it cannot, the Workspace says why.
func Take(ctx context.Context, home layout.Home, request Request) (taken Taken, err error) {
	err = locked(ctx, home, storeOf(home, request.Root, request.Relinks), func(w *Workspace) error {
		now := time.Now()
		stamp := fsx.StampOf(filepath.Join(request.Root, ignoreName))
		rules, since := StampSum(stamp.Size, stamp.Time().UnixNano()), now.Sub(time.UnixMilli(w.RefusedAt))
		if !request.ByHand && errors.Is(w.Refusal, ErrTooLarge) && since.Abs() < retryLarge && rules == w.Rules {
			return w.Refusal
		}
		moved := w.Path != request.Root
		if moved {
			w.Path, w.Since = request.Root, now.UnixMilli()
		}
		t := &taking{walker: walker{limits: request.Limits, home: fsx.Resolve(home.Dir)}, Workspace: w, began: now}
		if err := t.record(ctx); err != nil {
			if ctx.Err() == nil {
				w.Refusal, w.RefusedAt, w.Rules = wording.Of(err), now.UnixMilli(), rules
				_ = w.save()
			}
			return err
		}
		if taken = t.taken; w.list(Listed{taken.Checkpoint, now.UnixMilli(), request.ByHand}) || moved || w.Refusal != nil {
			w.Refusal, w.RefusedAt, w.Rules = nil, 0, Sum{}
			if err := w.save(); err != nil {
				return err
			}
		}
		t.speedUpTheNext()
		return nil
	})
	return taken, err
}

// list says whether the list has changed.
func (w *Workspace) list(next Listed) bool {
	if last := w.Latest(); last.Checkpoint == next.Checkpoint && (last.ByHand || !next.ByHand) {
		return false
	}
	all := append(slices.Clone(w.Checkpoints), next)
	w.Checkpoints = nil
	for i, one := range all {
		if one.ByHand || i == len(all)-1 || next.At-all[i+1].At < inFlight.Milliseconds() {
			w.Checkpoints = append(w.Checkpoints, one)
		}
	}
	return true
}

// taking is one checkpoint under way.
type taking struct {
	walker
	*Workspace
	began time.Time
	taken Taken
	// unread are the files and links whose sums the stat cache does not have.
	unread []unread
	huge   sync.Mutex
}

type unread struct {
	*item
	in *folder
}

func (t *taking) refusal() error {
	user, _ := os.UserHomeDir()
	_, holdsUser := moves.Below(t.Path, fsx.Resolve(user))
	_, inHome := moves.Below(t.home, t.Path)
	switch {
	case filepath.Dir(t.Path) == t.Path:
		return wording.New("checkpoint-drive", "path", t.Path)
	case holdsUser && user != "":
		return wording.New("checkpoint-user-home", "path", t.Path)
	case inHome:
		return wording.New("checkpoint-dsh-home", "path", t.Path)
	}
	return t.needRoom(0)
}

// needRoom refuses unless these bytes can be written with the limit still free.
func (t *taking) needRoom(bytes int64) error {
	needed := t.limits.FreeBytes + uint64(bytes)
	if free, err := freeBytes(t.home); err == nil && free < needed {
		return wording.New("checkpoint-disk", "bytes", humanize.IBytes(needed))
	}
	return nil
}

func (t *taking) record(ctx context.Context) error {
	if err := t.refusal(); err != nil {
		return err
	}
	var opening sync.WaitGroup
	opening.Go(func() { t.packs = openPacks(t.writer, t.dir) })
	t.cache = readCache(filepath.Join(t.dir, cacheFile))
	opening.Wait()
	if err := t.walk(ctx, t.Path); err != nil {
		return err
	}
	var unreadBytes int64
	for _, f := range t.folders {
		for i := range f.items {
			if it := &f.items[i]; (it.Kind == File || it.Kind == Link) && it.Sum.IsZero() {
				t.unread, unreadBytes = append(t.unread, unread{it, f}), unreadBytes+it.Size
			}
		}
	}
	if err := t.needRoom(unreadBytes); err != nil {
		return err
	}
	if err := t.store(ctx); err != nil {
		return err
	}
	t.taken.Store, t.taken.Checkpoint, t.taken.Changed = t.Store, t.folders[0].self.Sum, t.taken.Files
	if last := t.Latest().Checkpoint; !last.IsZero() {
		changed := 0
		err := newReader(t.packs).diff("", last, t.taken.Checkpoint, func(c Change) {
			if c.Before.Kind == File || c.Before.Kind == Link || c.After.Kind == File || c.After.Kind == Link {
				changed++
			}
		})
		if err == nil {
			t.taken.Changed = changed
		}
	}
	return nil
}

// store writes what is new. The trees go into the last pack, so that none is there before its content.
func (t *taking) store(ctx context.Context) error {
	for rest, isLast := t.unread, false; !isLast; {
		count, _ := batchOf(rest)
		batch := rest[:count]
		rest, isLast = rest[count:], count == len(rest)
		fill := func(keep func(Sum, []byte)) error {
			keepNew := func(sum Sum, data []byte) {
				if !t.packs.has(sum) {
					keep(sum, data)
				}
			}
			err := fsx.OnAllCores(ctx, len(batch), func(i int) { t.read(batch[i], keepNew) })
			if err == nil && isLast {
				t.sumTrees(keepNew)
			}
			return err
		}
		if err := t.pack(fill, areFew(batch)); err != nil {
			return err
		}
	}
	return nil
}

// pack writes what fill brings. Most checkpoints bring nothing new, so a few objects are gathered before a file is made.
func (t *taking) pack(fill func(keep func(Sum, []byte)) error, gather bool) error {
	if gather {
		var mutex sync.Mutex
		gathered := map[Sum][]byte{}
		err := fill(func(sum Sum, data []byte) {
			mutex.Lock()
			defer mutex.Unlock()
			gathered[sum] = bytes.Clone(data)
		})
		if err != nil || len(gathered) == 0 {
			return err
		}
		fill = func(keep func(Sum, []byte)) error {
			for sum, data := range gathered {
				keep(sum, data)
			}
			return nil
		}
	}
	size, err := t.packs.write(func(w *packWriter) error {
		return fill(func(sum Sum, data []byte) {
			if w.claim(sum) {
				compress(data, func(frame []byte) { w.add(sum, frame) })
			}
		})
	})
	t.taken.Bytes += size
	return err
}

func areFew(files []unread) bool {
	count, size := batchOf(files)
	return count <= fewFiles && size <= fewBytes
}

func batchOf(files []unread) (count int, size int64) {
	for ; count < len(files) && size < batchBytes; count++ {
		size += files[count].Size
	}
	return count, size
}

var (
	buffers    = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	compressor = sync.OnceValue(func() *zstd.Encoder {
		// The options are constants, and so cannot be refused. An object's name is its checksum.
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
		return encoder
	})
)

func withBuffer(size int, use func(*bytes.Buffer)) {
	buffer, _ := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	buffer.Grow(size + bytes.MinRead)
	if use(buffer); size <= hugeBytes {
		buffers.Put(buffer)
	}
}

func compress(data []byte, use func(frame []byte)) {
	withBuffer(len(data), func(buffer *bytes.Buffer) { use(compressor().EncodeAll(data, buffer.AvailableBuffer())) })
}

// read gives a file its sum, and passes on its content. One that has gone or cannot be read is no error.
func (t *taking) read(file unread, keep func(Sum, []byte)) {
	if file.Kind != File && file.Kind != Link {
		return
	}
	if file.Size > hugeBytes {
		t.huge.Lock()
		defer t.huge.Unlock()
	}
	withBuffer(int(file.Size), func(content *bytes.Buffer) {
		switch err := readInto(content, filepath.Join(file.in.path, file.Name), file.Kind, t.limits.FileBytes+1); {
		case errors.Is(err, fs.ErrNotExist):
			file.Kind = Absent
		case err != nil:
			file.leaveOut(Unreadable)
		case int64(content.Len()) > t.limits.FileBytes:
			file.leaveOut(Large)
		default:
			file.Size, file.Sum = int64(content.Len()), sha256.Sum256(content.Bytes())
			keep(file.Sum, content.Bytes())
		}
	})
}

func readInto(content *bytes.Buffer, path string, kind Kind, limit int64) error {
	if kind == Link {
		target, err := os.Readlink(path)
		content.WriteString(target)
		return err
	}
	file, err := fsx.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = content.ReadFrom(io.LimitReader(file, limit))
	return err
}

// sumTrees gives each folder its sum, the innermost first, and counts the files.
func (t *taking) sumTrees(keep func(Sum, []byte)) {
	t.taken.Files, t.taken.WorkspaceBytes = 0, 0
	var tree []byte
	for _, f := range slices.Backward(t.folders) {
		if f.name != "" && f.self.Kind != Folder {
			continue
		}
		tree = tree[:0]
		for i := range f.items {
			it := &f.items[i]
			if it.Kind != Absent {
				tree = it.appendTo(tree)
			}
			if it.Kind == File || it.Kind == Link {
				t.taken.Files, t.taken.WorkspaceBytes = t.taken.Files+1, t.taken.WorkspaceBytes+it.Size
			}
		}
		f.self.Sum = sha256.Sum256(tree)
		keep(f.self.Sum, tree)
	}
}

// speedUpTheNext may fail, which only costs time.
func (t *taking) speedUpTheNext() {
	cacheable := slices.DeleteFunc(t.unread, func(file unread) bool { return file.Kind != File || !file.stamp.isReliable(t.began) })
	if !areFew(cacheable) {
		_ = writeCache(t.writer, filepath.Join(t.dir, cacheFile), t.folders, t.began)
	}
	small := slices.DeleteFunc(slices.Clone(t.packs.whole), func(p *pack) bool { return p.size > smallPackBytes })
	if len(small) > manySmallPacks {
		_ = t.packs.repack(small, func(Sum) bool { return true })
	}
}
