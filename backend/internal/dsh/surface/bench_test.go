package surface_test

import (
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
)

// BenchmarkFold compares folding 160 MB of events with summarising them for a list, and weighs what the Fold keeps.
func BenchmarkFold(b *testing.B) {
	const turns, replyBytes = 40_000, 4000
	home, err := sample.Build(b.TempDir(), sample.Spec{Conversations: []sample.Conversation{{ID: "long", Turns: turns, ReplyBytes: replyBytes}}})
	require.NoError(b, err)
	logs, _ := filepath.Glob(filepath.Join(home, "sessions", "*", "*", "session.*"))
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		start := time.Now()
		_, err := sessionlog.Summarize(b.Context(), logs[0], sessionlog.Summary{})
		require.NoError(b, err)
		summarising := time.Since(start)
		start = time.Now()
		fold, _, err := surface.Read(b.Context(), logs[0])
		require.NoError(b, err)
		b.ReportMetric(float64(time.Since(start))/float64(summarising), "x-summary")
		heap()
		withFold := heap()
		runtime.KeepAlive(fold)
		b.ReportMetric((withFold-heap())/(turns*replyBytes), "kept/log")
	}
}
