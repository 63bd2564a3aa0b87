package doctor

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/mend"
	"dsh-keeper/backend/internal/dsh/needs"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// reading is what one pass over a whole log showed.
type reading struct {
	sound bool
	needs.Needs
	// whole is false for a log that could not be read to its end.
	whole bool
}

func readWhole(ctx context.Context, path string) *reading {
	read := &reading{}
	if read.sound = mend.IsSound(ctx, path, read.Observe); read.sound {
		read.whole = true
		return read
	}
	// That pass may have ended at the first fault.
	_, err := sessionlog.ReadLoosely(ctx, path, func(line []byte) error {
		read.Observe(gjson.GetBytes(line, "type").Str, line)
		return nil
	})
	read.whole = err == nil
	return read
}

// ReadAll is the deep check. It streams these conversations' logs and attachments on all cores, after which Diagnose knows their faults.
func (d *Doctor) ReadAll(ctx context.Context, view *catalog.View, conversations []*catalog.Conversation, progress func(done, total int)) error {
	// The largest first, so that no core is left with one at the end.
	bySize := slices.SortedFunc(slices.Values(conversations), func(a, b *catalog.Conversation) int { return cmp.Compare(b.Stamp.Size, a.Stamp.Size) })
	var done atomic.Int64
	return fsx.OnAllCores(ctx, len(bySize), func(i int) {
		if c := bySize[i]; c.Log != "" && !c.TooNew() {
			for attachment := range d.readings.of(ctx, c.Log, readWhole).Cited {
				d.inspect(ctx, view, attachment)
			}
			if c.HasSnapshots {
				d.isTooDeep(ctx, snapshotManifest(c))
			}
		}
		if count := int(done.Add(1)); progress != nil {
			progress(count, len(bySize))
		}
	})
}

// Coverage counts the conversations, and those whose logs were read to their ends and have not changed since.
func (d *Doctor) Coverage(view *catalog.View) (conversations, read int) {
	for _, c := range view.Conversations {
		if reading, current := d.readings.peek(c.Log, c.Stamp); current && reading.whole {
			read++
		}
	}
	return len(view.Conversations), read
}
