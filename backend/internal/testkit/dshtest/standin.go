package dshtest

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/lease"
)

const (
	standInVariable = "KEEPER_TEST_STAND_IN"
	leaseVariable   = "KEEPER_TEST_STAND_IN_LEASE"
	readyLine       = "stand-in ready"
)

// A stand-in is the test binary run again. Taking over here spares every package a TestMain.
func init() {
	if os.Getenv(standInVariable) == "" {
		return
	}
	release := func() {}
	if dir := os.Getenv(leaseVariable); dir != "" {
		var err error
		if release, err = lease.Take(dir); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	}
	fmt.Println(readyLine)
	// The input closes when the test's process ends, however it ends.
	_, _ = io.Copy(io.Discard, os.Stdin)
	release()
	os.Exit(0)
}

// FakeHost starts an idle process that looks like `dsh web` on a home. It needs no Node.
func FakeHost(t testing.TB, home string) (stop func()) {
	t.Helper()
	home, err := filepath.Abs(home)
	require.NoError(t, err)
	_, stop = StandIn(t, []string{"node", "node_modules/@deepseek-ai/dsh/lib/bin.js", "web"}, "DSH_HOME="+home)
	return stop
}

// HoldLease has another process hold a conversation's lease, as DSH 0.2 does. That process does not look like DSH.
func HoldLease(t testing.TB, sessionDir string) (stop func()) {
	t.Helper()
	_, stop = StandIn(t, []string{"lease-holder"}, leaseVariable+"="+sessionDir)
	return stop
}

// StandIn starts an idle process that shows this command line, with these NAME=value variables added.
// Stop kills it and waits; the end of the test does so too.
func StandIn(t testing.TB, args []string, variables ...string) (pid int, stop func()) {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	command := exec.Command(self)
	command.Args = args
	command.Env = append(append(os.Environ(), standInVariable+"=1"), variables...)
	_, err = command.StdinPipe()
	require.NoError(t, err)
	standIn, err := startChild(command)
	require.NoError(t, err)
	t.Cleanup(standIn.kill)
	require.NoError(t, standIn.await("the stand-in", func() bool { return strings.Contains(standIn.output.String(), readyLine) }))
	return standIn.process.Pid, standIn.kill
}
