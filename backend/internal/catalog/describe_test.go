package catalog

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/system/host"
)

func TestACancelledReadingReportsItsEnd(t *testing.T) {
	var spec sample.Spec
	for i := range runtime.GOMAXPROCS(0) + 2 {
		spec.Conversations = append(spec.Conversations, sample.Conversation{ID: fmt.Sprint("c", i), Uncached: true})
	}
	home, err := sample.Build(t.TempDir(), spec)
	require.NoError(t, err)
	c := New(layout.Home{Dir: home}, host.NewDetector(home))
	ctx, cancel := context.WithCancel(t.Context())
	var left atomic.Int64
	c.OnReading(func(done, total int) {
		cancel()
		left.Store(int64(total - done))
	})
	_, err = c.View(ctx)
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, left.Load())
}
