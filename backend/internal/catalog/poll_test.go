package catalog

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

func TestWithNoWatchesLeftItSaysWhatToDoAndPolls(t *testing.T) {
	home, err := sample.Build(t.TempDir(), sample.Spec{Conversations: []sample.Conversation{{ID: "known"}, {ID: "later"}}})
	require.NoError(t, err)
	dshtest.FakeHost(t, home)
	found, err := filepath.Glob(filepath.Join(home, "sessions", "*", "later"))
	require.NoError(t, err)
	outside := filepath.Join(t.TempDir(), "later")
	require.NoError(t, os.Rename(found[0], outside))

	c := New(layout.Home{Dir: home}, host.NewDetector(home))
	c.watcher.addWatch = func(*systemWatcher, string) error { return syscall.ENOSPC }
	listener := follow(t, c)
	listener.await(t, "known")
	for _, language := range []string{wording.English, wording.Chinese} {
		assert.Contains(t, wording.Of(c.WatchErr()).In(language), "sudo sysctl fs.inotify.max_user_watches=")
	}

	require.NoError(t, os.Rename(outside, found[0]))
	listener.await(t, "later")

	// With no more Views, only the poll can notice the write.
	c.reading.Lock()
	defer c.reading.Unlock()
	known := c.Last().Find("known")
	log, err := os.ReadFile(known.Log)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(known.Log, sessionlog.AppendFrame(log, []byte("{}\n")), 0o600))
	listener.await(t, known.Dir)
}
