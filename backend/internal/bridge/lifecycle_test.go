package bridge

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestARunningDSHFollowsInstallUpdateAndRemoval(t *testing.T) {
	t.Parallel()
	home := homeWithPatch(t, "[]\r\n")
	heard := listen(t, home)
	dsh := dshtest.StartWhole(t, home.Dir)
	approving := dsh.CreateSession(dshtest.NewSession{Cwd: t.TempDir()})
	asking := dsh.CreateSession(dshtest.NewSession{Cwd: t.TempDir()})
	page := dsh.OpenPage()
	dsh.Model().Next(dshtest.Approval("true"), dshtest.Question("Which?", "This", "That"))
	dsh.Prompt(approving, "Run it")
	page.Take(approving, "approval/asked")
	dsh.Prompt(asking, "Ask me")
	page.Take(asking, "tool/call")
	assert.Empty(t, Find(t.Context(), home))

	require.NoError(t, olderPackage().install(home))
	older := awaitBridge(t, home)
	assert.Equal(t, dsh.PID(), older.PID)
	assert.False(t, older.Current)
	waitedBefore := heard.take(t, Approval, approving)
	heard.take(t, Question, asking)

	require.NoError(t, Install(home))
	eventually(t, "the new bridge", func() bool { return awaitBridge(t, home).Current })
	assert.Len(t, packagesIn(home), 1)
	requireUnavailable(t, older.Check(t.Context()), "bridge-lost")
	heard.take(t, Disconnected, "")
	assert.Equal(t, waitedBefore, heard.take(t, Approval, approving))
	heard.take(t, Question, asking)
	page.Allow(approving)
	page.Answer(asking)
	heard.take(t, Resolved, approving)
	heard.take(t, Resolved, asking)
	dsh.WaitIdle(approving)
	dsh.WaitIdle(asking)

	require.NoError(t, os.RemoveAll(home.Keeper()))
	release, err := awaitBridge(t, home).Hold(t.Context(), []string{asking})
	require.NoError(t, err)
	defer release()

	require.NoError(t, Remove(home))
	eventually(t, "the bridge to withdraw", func() bool { return len(announced(home)) == 0 })
	heard.take(t, Disconnected, "")
	assert.Equal(t, "[]\r\n", textOf(t, patchPath(home)))
	dsh.Say(asking, "The hold went with the bridge")

	require.NoError(t, Install(home))
	assert.True(t, awaitBridge(t, home).Current)
	assert.Equal(t, "dsh web: "+dsh.URL()+"\n", dsh.Output())
}

func TestDSHStartsWhateverBecameOfTheBridge(t *testing.T) {
	t.Parallel()
	dshtest.Installed(t)
	home := layout.Home{Dir: filepath.Join(realFolder(t), "moved 家's #1 100%")}
	require.NoError(t, os.Rename(installedHome(t).Dir, home.Dir))

	require.NoError(t, os.RemoveAll(embedded().folder(home)))
	dsh := dshtest.Start(t, home.Dir)
	assert.Empty(t, announced(home))

	require.NoError(t, Install(home))
	crashed := awaitBridge(t, home)
	dsh.Kill()
	assert.Equal(t, []int{crashed.PID}, announced(home))
	assert.Empty(t, Find(t.Context(), home))
	requireUnavailable(t, crashed.Archive(t.Context(), "any"), "bridge-lost")

	dsh = dshtest.Start(t, home.Dir)
	assert.Equal(t, dsh.PID(), awaitBridge(t, home).PID, "DSH keeps our package when it repairs its own links")
	eventually(t, "the stale file to go", func() bool { return len(announced(home)) == 1 })
	dsh.Stop()
	if runtime.GOOS != "windows" {
		assert.Empty(t, announced(home))
	}

	require.NoError(t, os.Remove(filepath.Join(embedded().folder(home), "host", "server.js")))
	dshtest.Start(t, home.Dir).Stop()

	require.NoError(t, Remove(home))
	dsh = dshtest.Start(t, home.Dir)
	response, err := loopback.RoundTrip(newRequest(t, http.MethodGet, dsh.URL()+"/plugins/"+embedded().name+"/client.js", ""))
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, http.StatusNotFound, response.StatusCode)
}

func TestHeadlessDSHStillExitsAndPrintsOnlyItsReply(t *testing.T) {
	t.Parallel()
	home := installedHome(t)
	heard := listen(t, home)
	onceFollowed := func(w http.ResponseWriter, r *http.Request) {
		assert.Eventually(t, func() bool { return len(heard.kinds()) > 0 }, patience, pollInterval/10)
		dshtest.Text("Hello.")(w, r)
	}
	assert.Equal(t, "Hello.\n", dshtest.RunHeadless(t, home.Dir, "Say hello", onceFollowed))
	heard.take(t, Disconnected, "")
	assert.Equal(t, []string{Connected, TurnEnded}, heard.kinds())
	assert.Empty(t, announced(home))
}

func TestDSHsOwnParserReadsEveryPatchThatInstallWrites(t *testing.T) {
	t.Parallel()
	node, install := dshtest.Installed(t)
	args := []string{"testdata/compare-patches.js", install}
	for _, original := range acceptedPatches {
		home := homeWithPatch(t, original)
		_, text, err := embedded().plan(home)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(patchPath(home)+".installed", []byte(text), 0o600))
		args = append(args, patchPath(home))
	}
	output, err := exec.Command(node, args...).CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Equal(t, strings.Repeat(embedded().name+"\n", len(acceptedPatches)), string(output))
}
