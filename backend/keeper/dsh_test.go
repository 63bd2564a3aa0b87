package keeper_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

func (f *fixture) startDSH() *dshtest.DSH { return dshtest.Start(f.t, f.home.Dir) }

// agreesWith compares DSH's own lists with Keeper's.
func (f *fixture) agreesWith(dsh *dshtest.DSH) {
	f.t.Helper()
	workspaces, listed := dsh.Workspaces(), []string{}
	for _, session := range dsh.Sessions() {
		row := f.row(session.ID)
		listed = append(listed, session.ID)
		assert.Equal(f.t, slices.Contains(workspaces.Archived, row.ID), row.Archived, row.ID)
		at := slices.IndexFunc(workspaces.Items, func(w dshtest.Workspace) bool { return slices.Contains(w.SessionIDs, row.ID) })
		if assert.Equal(f.t, at >= 0, row.Workspace != nil, row.ID) && at >= 0 {
			assert.Equal(f.t, workspaces.Items[at].Title, *row.Workspace)
		}
		// DSH lists no title that its cache lacks.
		if session.Title != "" {
			assert.Equal(f.t, &session.Title, row.Title)
		}
	}
	assert.ElementsMatch(f.t, listed, f.all())
}

// listedBy gives DSH's own row, which is empty if it has none.
func listedBy(dsh *dshtest.DSH, id string) dshtest.Session {
	for _, session := range dsh.Sessions() {
		if session.ID == id {
			return session
		}
	}
	return dshtest.Session{}
}

// bootsAndAgrees gives DSH's registry after a fresh start.
func (f *fixture) bootsAndAgrees() dshtest.Workspaces {
	f.t.Helper()
	dsh := f.startDSH()
	defer dsh.Stop()
	f.agreesWith(dsh)
	return dsh.Workspaces()
}

// writtenByDSH has real DSH write three conversations in a workspace, the second with a subagent, and an ungrouped one.
func writtenByDSH(t *testing.T) (f *fixture, dsh *dshtest.DSH, ids []string) {
	f, folder := openHome(t, tempDir(t)), tempDir(t)
	dsh = f.startDSH()
	inWorkspace := dshtest.NewSession{WorkspaceID: dsh.CreateWorkspace(folder)}
	for i, where := range []dshtest.NewSession{inWorkspace, inWorkspace, inWorkspace, {Cwd: folder}} {
		if i == 1 {
			dsh.Model().Next(dshtest.ToolCall("subagent", map[string]any{"description": "Look", "prompt": "Look around", "run_in_background": false}))
		}
		ids = append(ids, dsh.CreateSession(where))
		dsh.Say(ids[i], "Hello")
	}
	return f, dsh, ids
}

func TestDSHStartsAfterGhostsAndLeftoversAreCleaned(t *testing.T) {
	t.Parallel()
	home, err := sample.Build(tempDir(t), sample.Demo())
	require.NoError(t, err)
	f := openHome(t, home)
	kinds := map[string]bool{}
	for _, finding := range f.findings() {
		kinds[finding.Kind] = true
	}
	require.Subset(t, kinds, map[string]bool{"ungrouped": true, "ghost-cache": true, "leftover": true})

	f.do(clean())
	f.do(asked{Action: "clean-snapshots", IdleMs: 1, To: "bin"})
	f.bootsAndAgrees()
	assert.Empty(t, f.preview(clean()).Items)
}

func TestArchivingInAHomeWithNoRegistryKeepsDSHsFirstGrouping(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	require.NoError(t, os.Remove(f.home.Registry()))
	f.do(archive("a"))
	after := f.bootsAndAgrees()
	assert.Equal(t, []string{"a"}, after.Archived)
	require.Len(t, after.Items, 1)
	assert.ElementsMatch(t, []string{"a", "b"}, after.Items[0].SessionIDs)
}

func TestARunningDSHsFilesAreUntouchedUntilItExits(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"}, talk{ID: "c", Ungrouped: true}, talk{ID: "busy"})
	dsh := f.startDSH()
	hosts, _ := json.Marshal(f.overview().Host.Hosts)
	assert.JSONEq(t, fmt.Sprintf(`[{"pid":%d}]`, dsh.PID()), string(hosts))
	before, await := f.dshFiles(), f.serve()
	f.expect(archive("a"), outcomes{"a": waitsForDSH})
	f.expect(remove("b"), outcomes{"b": waitsForDSH})
	f.expect(clean(), outcomes{"c": waitsForDSH})
	assert.Len(t, f.runQueue(), 3)
	assert.Equal(t, before, f.dshFiles())

	reply, release := dshtest.Hang(dshtest.Text("Done."))
	dsh.Model().Next(reply)
	dsh.Prompt("busy", "Take your time")
	dsh.Await("Keeper to see the turn", func() bool { return f.row("busy").Running })
	f.expect(remove("busy"), outcomes{"busy": "skipped: running"})
	release()
	dsh.WaitIdle("busy")

	dsh.Stop()
	assert.Equal(t, outcomes{"a": "done", "b": "done", "c": "done"}, outcomesOf(await("the queue's run", ofKind(keeper.EventQueueRan)).Items))
	after := f.bootsAndAgrees()
	assert.Equal(t, []string{"a"}, after.Archived)
	assert.ElementsMatch(t, []string{"a", "busy", "c"}, after.Items[0].SessionIDs)
}

func TestTheCheckKnowsWhichStorageFilesStopDSH(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, old, spoiled string }{
		"cut cache":       {"session_projcache.json", "}\n}\n", ""},
		"text after it":   {"session_projcache.json", "}\n}\n", "}}{}"},
		"marked registry": {"workspace.json", "{", "\uFEFF{"},
		"null list":       {"workspace.json", `"archivedSessionIds": []`, `"archivedSessionIds": null`},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, talk{ID: "a"})
			path := f.home.Join("storages", c.file)
			f.write(path, strings.Replace(f.read(path), c.old, c.spoiled, 1))
			require.Len(t, f.findings(), 1)
			assert.True(t, f.findings()[0].StopsDSH)
			assert.Equal(t, "About a", *f.row("a").Title)
			_, err := dshtest.TryStart(t, f.home.Dir)
			assert.ErrorContains(t, err, strings.TrimSuffix(c.file, ".json"))
		})
	}
}
