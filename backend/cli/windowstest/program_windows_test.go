package windowstest

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

type talk = sample.Conversation

// home is a temporary DSH home, and the built program that runs on it. Its methods fail the test on an error.
type home struct {
	t    *testing.T
	path string
	// typed is how --home spells it, and dir is where the program starts.
	typed, dir string
}

func newHome(t *testing.T, root string, spec sample.Spec) home {
	if os.Getenv("KEEPER_TEST_PROGRAM") == "" {
		t.Skip("needs the built command line, named by KEEPER_TEST_PROGRAM")
	}
	dshtest.IsolateUser(t)
	path, err := sample.Build(root, spec)
	require.NoError(t, err)
	return home{t: t, path: path, typed: path}
}

func homeOf(t *testing.T, conversations ...talk) home {
	return newHome(t, t.TempDir(), sample.Spec{Conversations: conversations})
}

func (h home) spelled(typed string) home {
	h.typed = typed
	return h
}

func (h home) startingIn(dir string) home {
	h.dir = dir
	return h
}

// folder is a path among the workspaces.
func (h home) folder(names ...string) string {
	return filepath.Join(h.path, "..", "workspaces", filepath.Join(names...))
}

// dshFiles hashes everything but Keeper's own folder.
func (h home) dshFiles() map[string]string {
	sums := dshtest.Checksums(h.t, h.path)
	maps.DeleteFunc(sums, func(path, _ string) bool { return strings.HasPrefix(path, "keeper/") })
	return sums
}

func (h home) logs() map[string]string {
	return dshtest.Checksums(h.t, filepath.Join(h.path, "sessions"))
}

type conversation struct {
	ID, Title, Cwd, Workspace, Log, Problem string
	Archived                                bool
}

type item struct{ ID, Status, Reason string }

// answer has the fields of every command's JSON.
type answer struct {
	Conversations []conversation
	Items         []item
	Findings      []struct{ Kind, Path string }
	Hits          []struct{ ID string }
	State         string

	exitCode int
	errors   string
}

func (h home) start(args ...string) (wait func() answer) {
	command := h.command(args...)
	var output, errors bytes.Buffer
	command.Stdout, command.Stderr, command.Dir = &output, &errors, h.dir
	require.NoError(h.t, command.Start())
	return func() answer {
		h.t.Helper()
		_ = command.Wait()
		said := answer{exitCode: command.ProcessState.ExitCode(), errors: errors.String()}
		if output.Len() > 0 {
			require.NoError(h.t, json.Unmarshal(output.Bytes(), &said), output.String())
		}
		return said
	}
}

func (h home) try(args ...string) answer { return h.start(args...)() }

func (h home) run(args ...string) answer {
	h.t.Helper()
	said := h.try(args...)
	require.Zero(h.t, said.exitCode, "--home %s %q: %+v", h.typed, args, said)
	return said
}

// change applies a change whose items must all end with this status.
func (h home) change(status string, args ...string) []item {
	h.t.Helper()
	said := h.try(append(args, "--yes")...)
	require.NotEmpty(h.t, said.Items, "--home %s %q: %s", h.typed, args, said.errors)
	for _, one := range said.Items {
		require.Equal(h.t, status, one.Status, "--home %s %q: %+v", h.typed, args, one)
	}
	return said.Items
}

func (h home) do(args ...string) {
	h.t.Helper()
	h.change("done", args...)
}

func (h home) list(flags ...string) map[string]conversation {
	h.t.Helper()
	byID := map[string]conversation{}
	for _, c := range h.run(append([]string{"list"}, flags...)...).Conversations {
		require.Empty(h.t, c.Problem, c.ID)
		byID[c.ID] = c
	}
	return byID
}

func (h home) ids(flags ...string) []string {
	h.t.Helper()
	return slices.Sorted(maps.Keys(h.list(flags...)))
}

func (h home) requireSound() {
	h.t.Helper()
	require.Empty(h.t, h.run("check", "--deep").Findings)
}
