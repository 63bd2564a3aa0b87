// Package dshtest supports tests with a real DSH that talks to a mock model, and with cheap stand-ins for one.
// Its methods fail the test on an error, so call them from the test's own goroutine.
package dshtest

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

const (
	// patience only turns a hang into a failure with DSH's output.
	patience = 2 * time.Minute
	// Answering a poll takes DSH from the work that is awaited, so the pauses grow.
	firstPause, longestPause = 15 * time.Millisecond, 100 * time.Millisecond
)

var announcedURL = regexp.MustCompile(`dsh web: (http://127\.0\.0\.1:\d+)\s`)

//go:embed node.flags
var nodeFlagsFile string

// nodeFlags gives none to the benchmark, which measures DSH as users run it.
func nodeFlags() []string {
	if !testing.Testing() {
		return nil
	}
	flags := regexp.MustCompile(`(?m)^--\S+`).FindAllString(nodeFlagsFile, -1)
	if snapshot := os.Getenv("KEEPER_TEST_SNAPSHOT"); snapshot != "" {
		flags = append(flags, "--snapshot-blob="+snapshot)
	}
	return flags
}

// DSH is a running `dsh web`. It is stopped when the test ends.
type DSH struct {
	t     testing.TB
	child *child
	model *Model
	url   string
}

// Start boots DSH on a home. It skips the test when DSH is not installed.
// The variables, as NAME=value, reach the programs that DSH starts too.
func Start(t testing.TB, home string, variables ...string) *DSH {
	t.Helper()
	dsh, err := TryStart(t, home, variables...)
	require.NoError(t, err)
	return dsh
}

// StartWhole boots DSH as its user does, with the plugins that no test uses and with none of the flags that speed Node up.
func StartWhole(t testing.TB, home string) *DSH {
	t.Helper()
	dsh, err := start(t, home, nil, nil)
	require.NoError(t, err)
	return dsh
}

// TryStart is Start for a home on which DSH may refuse to boot. The error has DSH's output.
func TryStart(t testing.TB, home string, variables ...string) (*DSH, error) {
	t.Helper()
	return start(t, home, variables, nodeFlags(), "--patch", inCheckout(t, "backend/internal/testkit/dshtest/unused.patch.yml"))
}

func start(t testing.TB, home string, variables, forNode []string, flags ...string) (*DSH, error) {
	t.Helper()
	home, err := filepath.Abs(home)
	if err != nil {
		return nil, err
	}
	d := &DSH{t: t, model: newModel(t)}
	args := slices.Concat([]string{"web"}, flags, []string{"--no-open", "--port", "0"})
	command := dshCommand(context.Background(), t, home, d.model, args...)
	command.Args, command.Env = slices.Insert(command.Args, 1, forNode...), append(command.Env, variables...)
	if d.child, err = startChild(command); err != nil {
		return nil, err
	}
	t.Cleanup(func() {
		if d.Stop(); t.Failed() {
			t.Logf("DSH printed:\n%s", d.Output())
		}
	})
	if err := d.child.await("DSH to boot", d.isReady); err != nil {
		d.Kill()
		return nil, err
	}
	return d, nil
}

// environment is built from nothing, so that no key, proxy or setting of the developer's reaches DSH.
func environment(home, userHome, modelURL string) []string {
	variables := []string{
		"DSH_HOME=" + home, "DSH_TELEMETRY_DISABLED=1",
		"DEEPSEEK_API_KEY=mock", "DEEPSEEK_BASE_URL=" + modelURL, "DEEPSEEK_SEARCH_BASE_URL=" + modelURL,
	}
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"} {
		variables = append(variables, name+"="+userHome)
	}
	for _, name := range []string{"PATH", "PATHEXT", "ComSpec"} {
		if value, set := os.LookupEnv(name); set {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

// isReady asks for both lists, because DSH can print its address and then fail on the home.
func (d *DSH) isReady() bool {
	match := announcedURL.FindStringSubmatch(d.Output())
	if match == nil {
		return false
	}
	d.url = match[1]
	return d.TryCall("workspace.list", nil, nil) == nil && d.TryCall("session.list", nil, nil) == nil
}

// Stop ends DSH as its user would, and returns once it has gone. Windows has no such signal, so there it kills.
func (d *DSH) Stop() {
	if err := d.child.process.Signal(syscall.SIGTERM); err != nil && !errors.Is(err, os.ErrProcessDone) {
		d.Kill()
	}
	select {
	case <-d.child.exited:
	case <-time.After(patience):
		d.Kill()
		d.t.Errorf("DSH ignored the request to stop:\n%s", d.Output())
	}
}

// Kill ends DSH as a crash would, and returns once it has gone.
func (d *DSH) Kill() { d.child.kill() }

// PID is DSH's process id.
func (d *DSH) PID() int { return d.child.process.Pid }

// URL is the address of DSH's page and API.
func (d *DSH) URL() string { return d.url }

// Output is all that DSH has printed.
func (d *DSH) Output() string { return d.child.output.String() }

// Model is the mock that answers this DSH.
func (d *DSH) Model() *Model { return d.model }

// Shared gives a path under the folder "shared" beside the checkout, and skips the test when it is absent.
func Shared(t testing.TB, rel string) string {
	t.Helper()
	path := inCheckout(t, "../shared/"+rel)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs %s, which is not part of the repository", path)
	}
	return path
}

// packageDir is read before any test can change the working directory.
var packageDir, _ = os.Getwd()

func inCheckout(t testing.TB, rel string) string {
	dir := packageDir
	for ; !fsx.Exists(filepath.Join(dir, "go.mod")); dir = filepath.Dir(dir) {
		require.NotEqual(t, dir, filepath.Dir(dir), "no go.mod above %q", packageDir)
	}
	return filepath.Join(dir, rel)
}

// Installed gives Node's path and the folder that holds DSH's node_modules. It skips the test when they are absent.
func Installed(t testing.TB) (node, install string) {
	t.Helper()
	node, install = os.Getenv("KEEPER_TEST_NODE"), os.Getenv("KEEPER_TEST_DSH")
	if node == "" || install == "" {
		t.Skip("needs real DSH: `go run ./build/task test` installs it and sets KEEPER_TEST_NODE and KEEPER_TEST_DSH")
	}
	return node, install
}

// dshCommand prepares a DSH whose only model is the mock.
func dshCommand(ctx context.Context, t testing.TB, home string, model *Model, args ...string) *exec.Cmd {
	t.Helper()
	node, install := Installed(t)
	script := filepath.Join(install, "node_modules", "@deepseek-ai", "dsh", "lib", "bin.js")
	if args = slices.Insert(args, 0, script); testing.Testing() {
		args = slices.Insert(args, 0, "--require="+inCheckout(t, "backend/internal/bridge/testdata/unhurried.js"))
	}
	command := exec.CommandContext(ctx, node, args...)
	command.Dir = t.TempDir()
	// The tests boot DSH hundreds of times.
	command.Env = append(environment(home, command.Dir, model.server.URL), "NODE_COMPILE_CACHE="+filepath.Join(install, "compiled"))
	return command
}

// RunHeadless has DSH's headless profile answer one prompt, and gives its standard output once it has exited with 0.
func RunHeadless(t testing.TB, home, prompt string, replies ...Reply) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	model := newModel(t)
	model.Next(replies...)
	command := dshCommand(ctx, t, home, model, "--profile", "headless", prompt)
	var problems strings.Builder
	command.Stderr = &problems
	output, err := command.Output()
	require.NoError(t, err, problems.String())
	return string(output)
}
