package dshtest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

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
	command := exec.CommandContext(ctx, node, append([]string{script}, args...)...)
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
