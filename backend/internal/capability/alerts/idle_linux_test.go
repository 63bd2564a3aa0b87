package alerts

import (
	"encoding/binary"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"dsh-keeper/backend/internal/capability/sample"
)

// countLogOpens has the kernel count, so that no part of Keeper can open a log unnoticed.
func countLogOpens(t testing.TB, home string, during func()) (opens int) {
	t.Helper()
	queue, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	require.NoError(t, err)
	defer func() { _ = unix.Close(queue) }()
	logs, err := filepath.Glob(filepath.Join(home, "sessions", "*", "*", "session*.zstd"))
	require.NoError(t, err)
	require.NotEmpty(t, logs)
	for _, log := range logs {
		// Two equal events in a row would be merged, so the closes go between them.
		_, err := unix.InotifyAddWatch(queue, log, unix.IN_OPEN|unix.IN_CLOSE)
		require.NoError(t, err)
	}
	during()
	event := make([]byte, unix.SizeofInotifyEvent)
	for {
		if _, err := unix.Read(queue, event); err != nil {
			return opens
		}
		if binary.NativeEndian.Uint32(event[4:])&unix.IN_OPEN != 0 {
			opens++
		}
	}
}

// idle waits for rounds of looking for DSH, each with a View as if something unrelated had changed.
func (k *keeper) idle(rounds int64) {
	for range rounds {
		round := k.rounds.Load()
		k.catalog.Invalidate()
		k.await("a look for DSH", func() bool { return k.rounds.Load() > round })
	}
}

func TestAnIdleKeeperOpensNoLog(t *testing.T) {
	home := newHome(t, sample.Conversation{ID: "old"}, sample.Conversation{ID: "crashed", Open: true})
	_, kill := startHost(t, home)
	log := newLog(t, home, "waiting", 0, nil).add(started(1), asked("c1"))
	var k *keeper
	assert.Positive(t, countLogOpens(t, home, func() {
		k = startKeeper(t, home, testTiming)
		k.expect(Approval, log.id)
	}))
	assert.Zero(t, countLogOpens(t, home, func() { k.idle(10) }), "with DSH running and a wait pending")
	assert.Zero(t, countLogOpens(t, home, func() {
		kill()
		k.expect(Resolved, log.id)
		k.idle(10)
	}), "with DSH stopped")
}

func BenchmarkIdle(b *testing.B) {
	s := newStage(b)
	k := startKeeper(b, s.home, usualTiming)
	k.expect(Finished, s.begin("Say something"))
	k.idle(2)
	running := countLogOpens(b, s.home, func() { k.idle(5) })
	s.Stop()
	k.idle(2)
	stopped := countLogOpens(b, s.home, func() {
		for b.Loop() {
			k.idle(5)
		}
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(running), "log-opens-DSH-running")
	b.ReportMetric(float64(stopped), "log-opens-DSH-stopped")
}
