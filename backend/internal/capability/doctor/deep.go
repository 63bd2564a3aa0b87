package doctor

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/needs"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// reading is what one pass over a whole log showed.
type reading struct {
	verdict rules.Verdict
	// misframed says that DSH cannot read its frames or lines.
	misframed bool
	needs.Needs
	// whole is false for a log that could not be read to its end.
	whole bool
}

func (r *reading) isSound(upgraded bool) bool {
	return !r.misframed && r.verdict.First(upgraded) == nil
}

func readWhole(ctx context.Context, path string) *reading {
	read := &reading{}
	verdict, err := rules.Read(ctx, path, read.Observe)
	if read.verdict, read.misframed = verdict, err != nil; read.misframed {
		_, err = sessionlog.ReadLoosely(ctx, path, func(line []byte) error {
			read.Observe(event.Type(line), line)
			return nil
		})
	}
	read.whole = err == nil
	return read
}

// earlyCloser is how Keeper's first release closed a tool call that never began. DSH 0.2 refuses a log with it.
const earlyCloser = "DSH stopped before this tool call began."

// withEarlyCloser finds such logs cheaply. DSH 0.2 cannot have added to one, so the closer is in its last frame.
func (d *Doctor) withEarlyCloser(ctx context.Context, view *catalog.View) (found []*catalog.Conversation) {
	if !view.Upgraded {
		return nil
	}
	has := make([]bool, len(view.Conversations))
	_ = fsx.OnAllCores(ctx, len(has), func(i int) {
		c := view.Conversations[i]
		var known bool
		if has[i], known = d.endings.peek(c.Log, c.Stamp); !known && c.Log != "" {
			has[i] = d.endings.of(ctx, c.Log, func(_ context.Context, path string) bool { return sessionlog.EndsWith(path, earlyCloser) })
		}
	})
	for i, c := range view.Conversations {
		if has[i] {
			found = append(found, c)
		}
	}
	return found
}

// ReadAll is the deep check. It streams these conversations' logs and attachments on all cores, after which Diagnose knows their faults.
func (d *Doctor) ReadAll(ctx context.Context, view *catalog.View, conversations []*catalog.Conversation, progress change.Progress) error {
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
		progress.Report(int(done.Add(1)), len(bySize))
	})
}
