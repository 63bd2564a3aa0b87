package host

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

// No test here starts a host whose home cannot be told: it would count for the tests of every other package.
var webCommand = []string{"node", "/usr/bin/dsh", "web"}

func pidsOn(t *testing.T, home string) (pids []int) {
	for _, host := range NewDetector(home).Detect(t.Context(), nil).Hosts {
		pids = append(pids, host.PID)
	}
	return pids
}

func TestRealDSHIsSeenOnItsOwnHomeOnly(t *testing.T) {
	home := t.TempDir()
	detector := NewDetector(home)
	require.True(t, detector.Detect(t.Context(), nil).Stopped)

	dsh := dshtest.Start(t, home)
	dsh.Model().Next(dshtest.ToolCall("bash", map[string]any{"command": "true", "description": "Start a child process"}))
	dsh.Say(dsh.CreateSession(dshtest.NewSession{Cwd: t.TempDir()}), "Hello")
	status := detector.Detect(t.Context(), nil)
	assert.False(t, status.Stopped)
	assert.Equal(t, "host-running", status.Why.Code)
	assert.Equal(t, []int{dsh.PID()}, pidsOn(t, home))
	assert.WithinDuration(t, time.Now(), status.Since(), time.Hour)
	assert.True(t, detector.Appeared(t.Context()))
	assert.Empty(t, pidsOn(t, t.TempDir()))

	dsh.Kill()
	assert.True(t, detector.Detect(t.Context(), nil).Stopped)
	assert.False(t, detector.Appeared(t.Context()))
}

func TestDesktopAndCommandLineHostsShareAHome(t *testing.T) {
	home, other := t.TempDir(), t.TempDir()
	detector := NewDetector(home)
	why := func() string { return detector.Detect(t.Context(), nil).Why.Code }
	dshtest.FakeHost(t, other)
	dshtest.StandIn(t, []string{"node", "/usr/bin/npx", "dsh", "web"}, "DSH_HOME="+home)
	assert.Equal(t, "host-stopped", why())

	_, quitDesktop := dshtest.StandIn(t, []string{
		"DeepSeek Harness", "--expose-internals", "app/dsh-desktop-host/lib/index.js", "runtime", filepath.Join(home, "profiles", "desktop"),
	}, "DSH_HOME="+other)
	assert.Equal(t, "host-running-desktop", why())
	quitWeb := dshtest.FakeHost(t, home)
	assert.Equal(t, "host-several", why())
	quitDesktop()
	assert.Equal(t, "host-running", why())
	quitWeb()
	assert.Equal(t, "host-stopped", why())
}

func TestDefaultHomeIsTheHostsOwnEvenBeforeItExists(t *testing.T) {
	user := t.TempDir()
	pid, _ := dshtest.StandIn(t, webCommand, "DSH_HOME=", userHomeVariable+"="+user)
	assert.Equal(t, []int{pid}, pidsOn(t, filepath.Join(user, ".dsh")))
	assert.Empty(t, pidsOn(t, user))
}

func TestRelativeHomeIsUnderTheHostsFolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "home"), 0o700))
	t.Chdir(dir)
	pid, _ := dshtest.StandIn(t, webCommand, "DSH_HOME=home")
	t.Chdir(t.TempDir())
	assert.Equal(t, []int{pid}, pidsOn(t, filepath.Join(dir, "home")))
}

func TestHomesAreComparedByIdentity(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	require.NoError(t, os.Mkdir(home, 0o700))
	alias := filepath.Join(filepath.Dir(home), "HOME")
	if runtime.GOOS == "linux" {
		require.NoError(t, os.Symlink(home, alias))
	}
	pid, _ := dshtest.StandIn(t, webCommand, "DSH_HOME="+alias)
	assert.Equal(t, []int{pid}, pidsOn(t, home))
}

func TestUnreadableHomeIsUnknownRatherThanAnother(t *testing.T) {
	gone := &process.Process{Pid: 1 << 30}
	for _, host := range []command{{}, {desktop: true}, {desktop: true, home: "relative"}} {
		_, known := sameFolder(homeOf(t.Context(), gone, host), t.TempDir())
		assert.False(t, known, host)
	}
}

func TestHostsComingAndGoingElsewhereNeverCount(t *testing.T) {
	detector := NewDetector(t.TempDir())
	done := make(chan struct{})
	var lookers sync.WaitGroup
	defer lookers.Wait()
	defer close(done)
	for range 2 {
		lookers.Go(func() {
			for assert.True(t, detector.Detect(t.Context(), nil).Stopped) && assert.False(t, detector.Appeared(t.Context())) {
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	for range 20 {
		dshtest.FakeHost(t, t.TempDir())()
	}
}

func BenchmarkAppeared(b *testing.B) {
	detector := NewDetector(b.TempDir())
	for b.Loop() {
		detector.Appeared(b.Context())
	}
}
