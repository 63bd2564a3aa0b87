package catalog

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/host"
)

func TestTheSingleCacheFileIsReadRarelyWhileDSHRuns(t *testing.T) {
	t.Parallel()
	running, home := true, layout.Home{Dir: t.TempDir()}
	detector := host.NewDetector(home.Dir)
	detector.FindHosts = func(context.Context) ([]host.Process, error) {
		if running {
			return []host.Process{{PID: 1, HomeKnown: true}}, nil
		}
		return nil, nil
	}
	c := New(home, detector)
	// With a watch, a View reads only what it is told has changed.
	system, err := newSystemWatcher(home.Sessions())
	require.NoError(t, err)
	defer func() { _ = system.Close() }()
	c.watcher.system = system
	save := func(title string) {
		const cache = `{"tables":{"sessions":{"a":{"identity":{},"rows":{"title":{"val":%q}}}}}}`
		require.NoError(t, fsx.Direct.WriteFile(home.CacheFile(), fmt.Appendf(nil, cache, title)))
	}
	title := func() string {
		c.watcher.note(func(changed *changes) { changed.other = true })
		view, err := c.View(t.Context())
		require.NoError(t, err)
		return view.Records["a"][0].Title
	}
	save("1")
	require.Equal(t, "1", title())
	save("22")
	assert.Equal(t, "1", title())
	assert.True(t, c.cacheDue.Load(), "it is read later even if nothing else changes")

	c.Last().sharedReadAt = c.Last().sharedReadAt.Add(-cacheInterval)
	assert.Equal(t, "22", title())

	save("333")
	running = false
	fresh, err := c.Fresh(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "333", fresh.Records["a"][0].Title)
	save("4444")
	assert.Equal(t, "4444", title())
}
