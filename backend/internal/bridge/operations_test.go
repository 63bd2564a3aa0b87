package bridge

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func (b *bridged) members(workspace string) []string {
	items := b.Workspaces().Items
	return items[slices.IndexFunc(items, func(w dshtest.Workspace) bool { return w.ID == workspace })].SessionIDs
}

func TestChangesShowInDSHsListsAndOutlastARestart(t *testing.T) {
	t.Parallel()
	b, ctx := startBridged(t), t.Context()
	assert.Equal(t, map[Capability]bool{
		CanArchive: true, CanUnarchive: true, CanPin: false, CanAttach: true, CanForget: true,
		CanHold: true, CanCache: true, CanAlert: true, CanOpen: true, CanStop: true, CanRename: true,
		CanRewind: true, CanPrompt: true, CanUpload: false, CanCreate: true, CanFork: true, CanWorkspace: true, CanMove: true, CanKeepWorktree: true,
	}, b.Can)
	last, middle, first := b.converse("Last"), b.converse("Middle"), b.converse("First")

	for range 2 {
		require.NoError(t, b.Archive(ctx, middle))
		require.NoError(t, b.Archive(ctx, last))
	}
	assert.Equal(t, []string{middle, last}, b.Workspaces().Archived)
	for range 2 {
		require.NoError(t, b.Unarchive(ctx, last))
	}
	assert.Equal(t, []string{middle}, b.Workspaces().Archived)
	requireRefused(t, b.Archive(ctx, "absent"), "bridge-refused")
	requireUnavailable(t, b.Pin(ctx, first), "bridge-cannot-pin")

	binned := b.delete(t, middle)
	require.NoError(t, b.Forget(ctx, middle))
	assert.Equal(t, map[string]string{first: "First", last: "Last"}, b.titles())
	assert.NotContains(t, textOf(t, b.home.Registry()), middle)
	assert.NotContains(t, textOf(t, b.home.CacheFile()), middle)

	b.restore(t, middle, binned, last)
	require.NoError(t, b.Attach(ctx, middle, b.workspace, last))
	assert.Equal(t, []string{first, middle, last}, b.members(b.workspace))
	assert.Equal(t, "Middle", b.titles()[middle])
	assert.NotContains(t, awaitBridge(t, b.home).Resident, middle)
	b.Say(middle, "Back again")

	loose := b.CreateSession(dshtest.NewSession{Cwd: b.project})
	b.Say(loose, "Loose")
	require.NoError(t, b.Attach(ctx, loose, b.workspace, "no longer there"))
	require.NoError(t, b.Attach(ctx, first, b.workspace, ""))
	order := []string{middle, last, loose, first}
	assert.Equal(t, order, b.members(b.workspace))

	drive := realFolder(t)
	elsewhere := b.DSH.CreateWorkspace(drive)
	requireRefused(t, b.Attach(ctx, first, elsewhere, ""), "bridge-other-folder")
	requireRefused(t, b.Attach(ctx, first, "absent", ""), "bridge-no-workspace")
	requireRefused(t, b.Attach(ctx, "absent", elsewhere, ""), "bridge-no-conversation")
	assert.Equal(t, order, b.members(b.workspace))
	require.NoError(t, b.RebuildCache(ctx, []string{"absent", first}))

	forgotten := b.CreateSession(dshtest.NewSession{WorkspaceID: elsewhere})
	sibling := b.CreateSession(dshtest.NewSession{WorkspaceID: elsewhere})
	b.Say(sibling, "On a drive that is unplugged later")
	binned = b.delete(t, loose)
	release, err := b.Hold(ctx, []string{last})
	require.NoError(t, err)
	staged := b.home.Join("staged")
	require.NoError(t, os.Rename(b.home.SessionFolder(b.project, last), staged))
	release()
	b.Stop()
	require.NoError(t, os.Remove(drive))
	b.boot(t)

	// This DSH has never seen these folders, and its registry still lists the first.
	b.restore(t, last, staged, first)
	b.restore(t, loose, binned, first)
	assert.Equal(t, order, b.members(b.workspace))
	require.NoError(t, b.Forget(ctx, forgotten))
	assert.NotContains(t, textOf(t, b.home.Registry()), forgotten)
	assert.Contains(t, textOf(t, b.home.Registry()), sibling)

	b.Stop()
	b.boot(t)
	assert.Equal(t, order, b.members(b.workspace))
	assert.Subset(t, b.titles(), map[string]string{first: "First", middle: "Middle", last: "Last", loose: "Loose"})
}

// promptInBackground sends a prompt that may have to wait, and gives DSH's answer when it comes.
func (b *bridged) promptInBackground(id string) <-chan error {
	answer := make(chan error, 1)
	go func() {
		content := []object{{"type": "text", "text": "Are you there?"}}
		answer <- b.TryCall("session.prompt", object{"sessionId": id, "mode": "queue", "content": content}, nil)
	}()
	return answer
}

func TestHolds(t *testing.T) {
	t.Parallel()
	b, ctx := startBridged(t), t.Context()
	resident := func() map[string][]string { return awaitBridge(t, b.home).Resident }
	hold := func(ids ...string) func() {
		t.Helper()
		release, err := b.Hold(ctx, ids)
		require.NoError(t, err)
		return release
	}
	// A whole turn of another conversation gives a waiting prompt every chance to run.
	bystander := b.converse("Bystander")
	requireWaiting := func(id string, answer <-chan error) {
		t.Helper()
		b.Say(bystander, "Time passes")
		require.Empty(t, answer)
		require.NotContains(t, resident(), id)
	}

	id := b.converse("Resident, then cold")
	require.Equal(t, []string{}, resident()[id])
	for _, state := range []string{"resident", "cold"} {
		if state == "cold" {
			hold(id)()
		}
		release, overlapping := hold(id), hold(id, "absent")
		answer := b.promptInBackground(id)
		release()
		release()
		requireWaiting(id, answer)
		overlapping()
		require.NoError(t, <-answer, state)
		b.WaitIdle(id)
	}

	holder := exec.Command(os.Args[0], "hold", b.home.Dir, id)
	require.Equal(t, "held", dshtest.StartScript(t, holder).Line())
	answer := b.promptInBackground(id)
	requireWaiting(id, answer)
	require.NoError(t, holder.Process.Kill())
	require.NoError(t, <-answer)
	b.WaitIdle(id)

	release := hold(id)
	answer = b.promptInBackground(id)
	require.NoError(t, os.RemoveAll(b.home.SessionFolder(b.project, id)))
	release()
	require.ErrorAs(t, <-answer, new(*dshtest.RefusalError), "a prompt must not be accepted and then lost")

	damaged := b.converse("Damaged")
	hold(damaged)()
	log, err := os.OpenFile(b.home.SessionFolder(b.project, damaged)+"/session.jsonl.zstd", os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = log.WriteString(strings.Repeat("not a frame", 10))
	require.NoError(t, err)
	require.NoError(t, log.Close())
	require.Error(t, b.TryCall("session.history", object{"sessionId": damaged}, nil))
	b.delete(t, damaged)

	never, _ := dshtest.Hang(dshtest.Text("Never."))
	running := b.begin("Running", never)
	_, err = b.Hold(ctx, []string{bystander, running})
	requireBusy(t, err, running, "turn")
	requireBusy(t, b.Archive(ctx, running), running, "turn")
	assert.Equal(t, map[string][]string{bystander: {}, running: {"turn"}}, resident())
	b.cancel(running)

	parent := b.begin("Parent", dshtest.Subagent("Look around"), never)
	_, err = b.Hold(ctx, []string{parent})
	requireBusy(t, err, parent, "turn", "subagent")
	b.cancel(parent)
	hold(parent, running)()
	assert.Equal(t, map[string][]string{bystander: {}}, resident())

	waitForever := object{
		"command": "sleep 600", "description": "Wait", "run_in_background": true,
		"sandbox_permissions": "danger-full-access", "justification": "Not every machine has a sandbox.",
	}
	working := b.begin("With a job", dshtest.ToolCall("bash", waitForever))
	b.OpenPage().Allow(working)
	b.WaitIdle(working)
	_, err = b.Hold(ctx, []string{working})
	requireBusy(t, err, working, "job")
}
