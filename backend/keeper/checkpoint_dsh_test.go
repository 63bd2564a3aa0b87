//go:build unix

package keeper_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli" //nolint:depguard // The bridge needs the whole program to run.
	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// The bridge runs this test program as Keeper's.
func init() {
	if os.Getenv("KEEPER_TEST_AS_PROGRAM") != "" {
		os.Exit(cli.Desktop{}.Run(os.Args[1:], os.Stdout, os.Stderr))
	}
}

// withProgram gives the bridge a Keeper to run.
func (f *fixture) withProgram() {
	self, err := os.Executable()
	require.NoError(f.t, err)
	program := filepath.Join(f.user, "keeper")
	require.NoError(f.t, os.WriteFile(program, fmt.Appendf(nil, "#!/bin/sh\nKEEPER_TEST_AS_PROGRAM=1 exec %q \"$@\"\n", self), 0o700))
	require.NoError(f.t, bridge.WritePageState(f.home, bridge.PageState{Executable: program}))
}

func bashCall(command string) dshtest.Reply {
	return dshtest.ToolCall("bash", map[string]any{"command": command, "description": "Change files"})
}

func TestRealDSHsShellSubagentsAndProgramsAreUndoneButNotTheUsersEdits(t *testing.T) {
	t.Parallel()
	dshtest.Installed(t)
	p := project{openHome(t, tempDir(t)), fsx.Resolve(tempDir(t))}
	for _, name := range []string{"edited", "sed", "removed", "renamed", "old/a", "old/b", "run.sh", ".env", "mine", "node_modules/x"} {
		p.put(name, "1\n2\n3\n"+name+"\n")
	}
	p.put(".gitignore", ".env\nnode_modules\n")
	p.must(os.Mkdir(p.at("empty"), 0o755))
	p.must(os.Symlink("sed", p.at("link")))
	p.withProgram()
	dsh := p.startBridgedDSH()
	workspace, page := dsh.CreateWorkspace(p.root), dsh.OpenPage()
	id := dsh.CreateSession(dshtest.NewSession{WorkspaceID: workspace})
	onDisk := func(id string, turns int) {
		dsh.WaitIdle(id)
		dsh.Await("the turn on disk", func() bool { return strings.Count(p.lines(id), `"turn/end"`) == turns })
	}
	start := p.tree()

	dsh.Model().Next(lookAt("edited"),
		dshtest.ToolCall("edit", map[string]any{"file_path": "edited", "old_string": "1", "new_string": "one"}),
		bashCall("sed -i s/1/one/ sed .env && rm removed && mv renamed moved && rm -r old && chmod +x run.sh && rmdir empty && ln -sf run.sh link"),
		dshtest.Subagent("Generate"), bashCall("mkdir -p gen/deep && echo new > gen/deep/file"), dshtest.Text("Generated."),
		dshtest.Approval("echo approved > approved; mkdir hollow"), dshtest.Text("Done."))
	dsh.Prompt(id, "Wreck it")
	dsh.Await("the wait for the approval", func() bool {
		spans, _ := checkpoint.Spans(p.home, 0, id)
		return len(spans) == 3 && spans[2].Until != 0
	})
	p.swap("mine", "1", "during the approval")
	page.Allow(id)
	onDisk(id, 1)
	start["mine"] = p.tree()["mine"]
	wrecked := p.tree()

	files, remarks := p.dialog(rewindTo(id, 1))
	assert.Equal(t, map[string]string{
		"edited": restored, "sed": restored, ".env": restored, "removed": restored, "renamed": restored, "old/a": restored, "old/b": restored,
		"run.sh": restored, "empty": restored, "link": restored, "moved": removed, "gen/deep/file": removed, "approved": removed, "hollow": removed,
	}, files)
	assert.Equal(t, []string{"checkpoint-outside", "checkpoint-ignored node_modules/"}, remarks)
	plan := p.do(rewindTo(id, 1))
	assert.Equal(t, start, p.tree())
	p.do(undoing(plan.Undo))
	assert.Equal(t, wrecked, p.tree())

	coder := dsh.CreateSession(dshtest.NewSession{WorkspaceID: workspace, Preset: "code"})
	dsh.Model().Next(dshtest.ToolCall("run_code", map[string]any{"description": "A program", "code": `
		await tools.bash({command: "rm moved", description: "Remove"}); await tools.write({file_path: "coded", content: "new"})`,
	}), dshtest.Text("Done."))
	dsh.Say(coder, "Run a program")
	onDisk(coder, 1)
	files, remarks = p.dialog(rewindTo(coder, 1))
	assert.Equal(t, map[string]string{"moved": restored, "coded": removed}, files)
	assert.NotContains(t, remarks, "checkpoint-commands-missed")

	dsh.Model().Next(dshtest.ToolCall("bash", map[string]any{
		"command": "until [ -e go ]; do sleep 0.05; done; echo late > job", "description": "A job", "run_in_background": true,
	}), dshtest.ToolCall("write", map[string]any{"file_path": "beside", "content": "new"}), dshtest.Text("Started."))
	dsh.Say(id, "Start a job")
	p.put("go", "")
	dsh.Await("the job's span to end", func() bool {
		spans, _ := checkpoint.Spans(p.home, 0, id)
		return fsx.Exists(p.at("job")) && !slices.ContainsFunc(spans, func(span *checkpoint.Span) bool { return span.Until == 0 })
	})
	dsh.WaitIdle(id)
	dsh.Stop()
	files, _ = p.dialog(filesBackTo(id, 2))
	const unsure = "checkpoint exact removes cannot-tell"
	assert.Equal(t, map[string]string{"beside": removed, "go": unsure, "job": unsure}, files)
}

// TestMeasureTwentyCommands is for docs/dev/checkpoints.md. The variables name Keeper's program and a folder to work in.
func TestMeasureTwentyCommands(t *testing.T) {
	program, folder := os.Getenv("KEEPER_MEASURE_PROGRAM"), os.Getenv("KEEPER_MEASURE_FOLDER")
	if program == "" || folder == "" {
		t.Skip("a measurement: set KEEPER_MEASURE_PROGRAM and KEEPER_MEASURE_FOLDER")
	}
	const commands, rounds = 20, 3
	f := openHome(t, tempDir(t))
	dsh := f.startBridgedDSH()
	id := dsh.CreateSession(dshtest.NewSession{WorkspaceID: dsh.CreateWorkspace(folder)})
	_, err := f.Checkpoints.Take(t.Context(), folder)
	require.NoError(t, err)
	defer func() { _ = os.Remove(filepath.Join(folder, "measured")) }()
	times := map[string][]time.Duration{}
	for range rounds {
		for _, executable := range []string{"", program} {
			require.NoError(t, bridge.WritePageState(f.home, bridge.PageState{Executable: executable}))
			dsh.Model().Next(measuredCommands(commands)...)
			began := time.Now()
			dsh.Say(id, "Go")
			times[executable] = append(times[executable], time.Since(began))
		}
	}
	spans, err := checkpoint.Spans(f.home, 0, id)
	require.NoError(t, err)
	require.Len(t, slices.DeleteFunc(spans, func(span *checkpoint.Span) bool { return !span.IsWhole() || span.Before == span.After }), rounds*commands)
	for times := range maps.Values(times) {
		slices.Sort(times)
	}
	without, with := times[""][rounds/2], times[program][rounds/2]
	t.Logf("without %v, with %v: %v more for each command", without, with, (with-without)/commands)
}

func measuredCommands(count int) (replies []dshtest.Reply) {
	for i := range count {
		replies = append(replies, bashCall(fmt.Sprint("echo ", i, " >> measured")))
	}
	return append(replies, dshtest.Text("Done."))
}
