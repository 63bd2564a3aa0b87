package catalog

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/host"
)

// heard keeps the folders that were written, and the ids that Views had.
type heard struct{ sync.Map }

func (h *heard) Written(dir string) { h.Store(dir, true) }

func (h *heard) Viewed(view *View) {
	for _, c := range view.Conversations {
		h.Store(c.ID, true)
	}
}

func (h *heard) await(t *testing.T, key string) {
	t.Helper()
	require.Eventually(t, func() bool { _, found := h.Load(key); return found }, time.Minute, 5*time.Millisecond, key)
}

// follow watches until the test ends, and takes a View whenever it is woken.
func follow(t *testing.T, c *Catalog) *heard {
	ctx, listener, woken := t.Context(), &heard{}, make(chan struct{}, 1)
	c.Listen(listener)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() { c.Watch(ctx, woken) })
	running.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-woken:
				_, _ = c.View(ctx)
			}
		}
	})
	return listener
}

// No DSH runs here, so nothing is polled.
func TestAWatchSeesWritesAlsoInASessionsFolderThatWasReplaced(t *testing.T) {
	homes := map[string]layout.Home{}
	for _, id := range []string{"first", "second"} {
		home, err := sample.Build(t.TempDir(), sample.Spec{Conversations: []sample.Conversation{{ID: id}}})
		require.NoError(t, err)
		homes[id] = layout.Home{Dir: home}
	}
	home := homes["first"]
	c := New(home, host.NewDetector(home.Dir))
	listener := follow(t, c)
	requireSeenWriting := func(id string) {
		listener.await(t, id)
		log := c.Last().Find(id).Log
		// Wine's watch on a tree takes in only the folders that are opened after it began.
		_, err := filepath.Glob(filepath.Join(home.Sessions(), "*", "*", "*"))
		require.NoError(t, err)
		listener.Delete(filepath.Dir(log))
		file, err := os.OpenFile(log, os.O_APPEND|os.O_WRONLY, 0)
		require.NoError(t, err)
		_, err = file.Write(sessionlog.AppendFrame(nil, []byte("{}\n")))
		require.NoError(t, err)
		require.NoError(t, file.Close())
		listener.await(t, filepath.Dir(log))
		require.Eventually(t, func() bool { return c.Last().Find(id).Stamp == fsx.StampOf(log) }, time.Minute, 5*time.Millisecond)
	}
	requireSeenWriting("first")

	require.NoError(t, fsx.Direct.Move(home.Sessions(), filepath.Join(t.TempDir(), "old")))
	require.NoError(t, fsx.Direct.Move(homes["second"].Sessions(), home.Sessions()))
	requireSeenWriting("second")
	require.NoError(t, c.WatchErr())
}

func TestWatchesThatArePutOffCostNothingAndMissNothing(t *testing.T) {
	t.Parallel()
	home := layout.Home{Dir: t.TempDir()}
	start := func(id string) {
		header := []byte(`{"type":"session","id":"` + id + `","cwd":"/p"}` + "\n")
		require.NoError(t, fsx.Direct.WriteFile(filepath.Join(home.SessionFolder("/p", id), "session.jsonl"), header))
	}
	start("before")
	c := New(home, host.NewDetector(home.Dir))
	begin := c.PutOffWatches()
	listener := follow(t, c)
	require.Eventually(t, func() bool { return c.Last() != nil }, time.Minute, time.Millisecond)
	first, err := c.View(t.Context())
	require.NoError(t, err)
	start("meanwhile")
	require.Empty(t, c.watcher.running().WatchList())
	require.NotNil(t, first.Find("before"))
	begin()
	listener.await(t, "meanwhile")
}
