package tray

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/cli"
)

// hungProgram's processes attach, and then end only when they are killed.
type hungProgram struct {
	tray    *Tray
	started chan hungWindow
}

type hungWindow struct {
	*Client
	killed <-chan struct{}
}

func (hungProgram) IsRunning() bool { return false }

func (p hungProgram) Run(ctx context.Context) error {
	ours, theirs := net.Pipe()
	go p.tray.Answer(theirs)
	client := NewClient(ours)
	defer client.Close()
	_, err := client.Attach(map[string]string{})
	p.started <- hungWindow{client, ctx.Done()}
	<-ctx.Done()
	return err
}

func startWithHungWindows(t *testing.T) (*Tray, chan hungWindow) {
	tray, _ := startOnSample(t)
	usual := exitTimeout
	t.Cleanup(func() { exitTimeout = usual })
	exitTimeout = time.Millisecond
	program := hungProgram{tray, make(chan hungWindow)}
	tray.publish(func() { tray.program = program })
	tray.Follow(Target{})
	return tray, program.started
}

func TestAHungWindowHoldsUpNeitherTheNextNorQuit(t *testing.T) {
	tray, started := startWithHungWindows(t)
	first := <-started
	// It may be killed before the answer reaches it.
	_ = first.Leave()
	<-first.killed
	tray.Follow(PanelBin)
	second := <-started
	assert.Equal(t, &PanelBin, tray.Status().Show)

	// This one never comes up.
	tray.Quit()
	<-second.killed
}

func TestAWindowThatMayBeInAChangeIsNeverKilled(t *testing.T) {
	tray, started := startWithHungWindows(t)
	window := <-started
	_, err := window.Next(1)
	require.NoError(t, err)
	go tray.Quit()
	select {
	case <-window.killed:
		assert.Fail(t, "it was killed before it left")
	case <-time.After(50 * time.Millisecond):
	}
	_ = window.Leave()
	require.NoError(t, tray.Wait())
}

func TestListsGoOnceToTheStartedWindowAndNeverForAnotherHome(t *testing.T) {
	tray, started := startWithHungWindows(t)
	first := <-started
	ours, theirs := net.Pipe()
	go tray.Answer(theirs)
	other := NewClient(ours)
	defer other.Close()
	_, err := other.Lists()
	require.Error(t, err)
	text, err := first.Lists()
	require.NoError(t, err)
	assert.Equal(t, tray.Status().Home.Path, gjson.GetBytes(text, "overview.home").Str)
	_, err = first.Lists()
	require.Error(t, err)

	_ = first.Leave()
	<-first.killed
	tray.Follow(Target{})
	second := <-started
	require.NoError(t, second.Open(Home{Sample: true}))
	_, err = second.Lists()
	require.Error(t, err)
	tray.Quit()
}

func TestALaunchKeepsItsHomesAndLetsGoOfItsFolder(t *testing.T) {
	user, project := t.TempDir(), t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	// PowerShell leaves a ~ in a program's arguments as it is.
	for typed, want := range map[string]string{"": "", "named": filepath.Join(project, "named"), "~/other": filepath.Join(user, "other")} {
		t.Chdir(project)
		t.Setenv("DSH_HOME", "own")
		launch := cli.Launch{Home: typed}
		require.NoError(t, leaveWorkingFolder(&launch))
		assert.Equal(t, want, launch.Home)
		assert.Equal(t, filepath.Join(project, "own"), os.Getenv("DSH_HOME"))
		folder, _ := os.Getwd()
		assert.Equal(t, user, folder)
	}
}
