package dshtest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Script is a program that a test talks to in lines, and that ends with its input.
type Script struct {
	t      testing.TB
	input  io.Writer
	output *bufio.Reader
}

// StartScript starts the command, and waits for its end at the end of the test.
func StartScript(t testing.TB, command *exec.Cmd) *Script {
	t.Helper()
	command.Stderr = os.Stderr
	input, err := command.StdinPipe()
	require.NoError(t, err)
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = command.Wait()
	})
	return &Script{t, input, bufio.NewReader(output)}
}

// Line gives the next line of its output.
func (s *Script) Line() string {
	s.t.Helper()
	line, err := s.output.ReadString('\n')
	require.NoError(s.t, err, "the script ended")
	return strings.TrimSuffix(line, "\n")
}

// Do has a Node script evaluate an expression, formatted as by fmt.Sprintf, and gives its value as JSON.
func (s *Script) Do(expression string, values ...any) string {
	s.t.Helper()
	require.NoError(s.t, json.NewEncoder(s.input).Encode(fmt.Sprintf(expression, values...)))
	var answer struct {
		Value json.RawMessage
		Error string
	}
	require.NoError(s.t, json.Unmarshal([]byte(s.Line()), &answer))
	if answer.Error != "" {
		require.FailNow(s.t, answer.Error)
	}
	return string(answer.Value)
}

// StartSecondGeneration starts the stand-in for DSH 0.2 on a home in which the bridge is installed. Its expressions
// have `dsh` in scope. The address signs a browser in as the owner.
func StartSecondGeneration(t testing.TB, home, project, profile string) (_ *Script, address string) {
	t.Helper()
	node, install := Installed(t)
	main := inCheckout(t, "backend/internal/bridge/testdata/fake/main.js")
	command := exec.Command(node, append(nodeFlags(), main, install, home, project, profile)...)
	command.Env = append(os.Environ(), "ELECTRON_RUN_AS_NODE=1")
	script := StartScript(t, command)
	return script, script.Line()
}

// StartBrowser starts Chromium. Its expressions have Playwright's `page`, `context` and `expect` in scope, and the
// page's `problems`.
func StartBrowser(t testing.TB) *Script {
	t.Helper()
	node, _ := Installed(t)
	chromium := os.Getenv("KEEPER_TEST_BROWSER")
	if chromium == "" {
		t.Skip("needs Chromium: `go run ./build/task go-test` installs it and sets KEEPER_TEST_BROWSER")
	}
	args := slices.Concat(nodeFlags(), []string{inCheckout(t, "backend/internal/bridge/testdata/browser.js"), chromium})
	return StartScript(t, exec.Command(node, args...))
}
