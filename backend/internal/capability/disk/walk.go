package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/fsx"
)

// walk lists folders on all cores, a level at a time. Visit gets what each holds, and says whether to enter it. Failed gets
// each folder that is there and cannot be listed. Both are called from any goroutine.
func walk(ctx context.Context, level []string, visit func(path string, entry fs.DirEntry) (enter bool), failed func(path string, err error)) error {
	for len(level) > 0 {
		below := make([][]string, len(level))
		err := fsx.OnAllCores(ctx, len(level), func(i int) {
			entries, err := os.ReadDir(level[i])
			if err != nil && !hasGone(level[i], err) {
				failed(level[i], err)
			}
			for _, entry := range entries {
				if path := filepath.Join(level[i], entry.Name()); ctx.Err() == nil && visit(path, entry) {
					below[i] = append(below[i], path)
				}
			}
		})
		if err != nil {
			return err
		}
		level = slices.Concat(below...)
	}
	return nil
}

// hasGone is false for a link that leads nowhere today.
func hasGone(path string, err error) bool {
	return errors.Is(err, fs.ErrNotExist) && fsx.IsAbsent(path)
}
