package fsx

import (
	"context"
	"io/fs"
	"slices"
	"sync"
)

// identity is the same for all names of a file, and zero where it is not known.
type identity struct{ volume, file uint64 }

// HardLinks finds the files that were seen under several names. Any goroutine may add to it.
type HardLinks struct {
	mutex sync.Mutex
	alike map[Stamp][]string
}

// Add notes a file.
func (h *HardLinks) Add(path string, info fs.FileInfo) {
	if info.Size() == 0 || !mayHaveOtherNames(info) {
		return
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.alike == nil {
		h.alike = map[Stamp][]string{}
	}
	h.alike[StampFrom(info)] = append(h.alike[StampFrom(info)], path)
}

// Repeats gives the size of each name but a file's first in byte order. It asks the system only about files that have
// another's size and time.
func (h *HardLinks) Repeats(ctx context.Context) (map[string]int64, error) {
	var paths []string
	var sizes []int64
	for stamp, alike := range h.alike {
		if len(alike) > 1 {
			slices.Sort(alike)
			paths, sizes = append(paths, alike...), append(sizes, slices.Repeat([]int64{stamp.Size}, len(alike))...)
		}
	}
	identities := make([]identity, len(paths))
	err := OnAllCores(ctx, len(paths), func(i int) { identities[i] = identityOf(paths[i]) })
	repeats, seen := map[string]int64{}, map[identity]bool{}
	for i, file := range identities {
		if seen[file] {
			repeats[paths[i]] = sizes[i]
		}
		seen[file] = file.file != 0
	}
	return repeats, err
}
