package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"dsh-keeper/backend/internal/wording"
)

// ErrTooLarge says that a workspace is over the Limits.
const ErrTooLarge wording.Kind = "checkpoint-too-large"

// folder is one that was entered. Its name is its path in the workspace.
type folder struct {
	name, path string
	items      []item
	// self is its item in the folder above.
	self *item
}

type item struct {
	Entry
	stamp stamp
}

// walker lists a workspace on all cores. It reads no file but the ignore rules, so that a refusal comes quickly.
type walker struct {
	limits Limits
	cache  statCache
	packs  *packs
	// home is DSH's, with links resolved.
	home string
	stop context.CancelCauseFunc

	files, bytes atomic.Int64
	mutex        sync.Mutex
	wake         *sync.Cond
	waiting      []visit
	busy         int
	// folders has each one after the folder that holds it.
	folders []*folder
}

type visit struct {
	*folder
	rules ignores
}

func (w *walker) walk(ctx context.Context, root string) error {
	ctx, w.stop = context.WithCancelCause(ctx)
	defer w.stop(nil)
	top, rules := enclosing(root)
	w.wake, w.waiting = sync.NewCond(&w.mutex), []visit{{&folder{path: root, self: &item{}}, rules}}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() { w.work(ctx, top) })
	}
	workers.Wait()
	return context.Cause(ctx)
}

func (w *walker) work(ctx context.Context, repository string) {
	var list lister
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for w.busy > 0 || len(w.waiting) > 0 {
		if len(w.waiting) == 0 {
			w.wake.Wait()
			continue
		}
		next := w.waiting[len(w.waiting)-1]
		w.waiting, w.busy = w.waiting[:len(w.waiting)-1], w.busy+1
		w.mutex.Unlock()
		var below []visit
		if ctx.Err() == nil {
			below = w.enter(&list, next, repository)
		}
		w.mutex.Lock()
		w.folders, w.waiting, w.busy = append(w.folders, next.folder), append(w.waiting, below...), w.busy-1
		w.wake.Broadcast()
	}
}

func (w *walker) enter(list *lister, at visit, repository string) (below []visit) {
	var err error
	switch at.items, err = list.items(at.path); {
	case err == nil:
	case at.name == "":
		w.stop(err)
	case errors.Is(err, fs.ErrNotExist):
		at.self.Kind = Absent
	default:
		at.self.Kind = Excluded
	}
	if at.name == "" && repository != "" {
		at.items = append(at.items, item{Entry: Entry{Name: gitName, Kind: Repository, Sum: headOf(repository)}})
	}
	slices.SortFunc(at.items, func(a, b item) int { return strings.Compare(a.Name, b.Name) })
	rules := at.ownRules()
	var files, bytes int64
	for i := range at.items {
		switch it := &at.items[i]; {
		case it.Kind == Repository:
		case isGit(it.Name):
			it.Entry = Entry{Name: it.Name, Kind: Repository, Sum: headOf(at.path)}
		case it.Kind == Folder:
			inside := &folder{name: path.Join(at.name, it.Name), path: filepath.Join(at.path, it.Name), self: it}
			if inside.path == w.home || rules.match(it.Name, true) {
				it.Kind = Excluded
			} else {
				below = append(below, visit{inside, rules.in(it.Name)})
			}
		case it.Kind == Unreadable:
			it.leaveOut(Unreadable)
		case it.Kind == File && (it.stamp.size > w.limits.FileBytes || it.stamp.size > maxIgnoredBytes && rules.match(it.Name, false)):
			it.leaveOut(Large)
		case it.Kind != Special:
			it.Size, files, bytes = it.stamp.size, files+1, bytes+it.stamp.size
		}
	}
	if w.files.Add(files) > w.limits.Files || w.bytes.Add(bytes) > w.limits.Bytes {
		w.stop(ErrTooLarge.New("files", strconv.FormatInt(w.limits.Files, 10), "bytes", humanize.IBytes(uint64(w.limits.Bytes))))
	}
	w.cache.fill(at.folder)
	w.forgetLost(at.items)
	return below
}

// forgetLost drops the cached sums whose content cleaning or damage has taken away. Neighbours mostly share a pack.
func (w *walker) forgetLost(items []item) {
	var last *pack
	for i := range items {
		it := &items[i]
		if it.Kind != File || it.Sum.IsZero() {
			continue
		}
		if last != nil {
			if _, found := last.find(it.Sum); found {
				continue
			}
		}
		if last, _ = w.packs.find(it.Sum); last == nil {
			it.Sum = Sum{}
		}
	}
}

func (v visit) ownRules() ignores {
	rules := v.rules
	kindOf := func(name string) Kind {
		if at, found := slices.BinarySearchFunc(v.items, name, func(it item, name string) int { return strings.Compare(it.Name, name) }); found {
			return v.items[at].Kind
		}
		return Absent
	}
	if kind := kindOf(gitName); kind == Folder || kind == File {
		rules = rules.with(excludeFile(v.path))
	}
	if kindOf(ignoreName) == File {
		rules = rules.with(filepath.Join(v.path, ignoreName))
	}
	return rules
}

func (it *item) leaveOut(as Kind) {
	it.Kind, it.Size, it.Sum = as, it.stamp.size, StampSum(it.stamp.size, it.stamp.modified)
}
