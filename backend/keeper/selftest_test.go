package keeper_test

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

func TestEachSelfTestHasItsOwnResult(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only here can a test have a Trash of its own")
	}
	f := open(t, talk{ID: "kept"})
	before := f.dshFiles()
	assert.Equal(t, outcomes{
		"recycle": "done: self-test-recycled", "notification": "failed: self-test-not-notified", "bridge": "skipped: self-test-no-bridge",
	}, outcomesOf(f.SelfTest.Run(t.Context(), func() error { return errors.New("no server") })))
	assert.FileExists(t, filepath.Join(f.trash(), "DSH Keeper self-test", "self-test.txt"))
	assert.Equal(t, before, f.dshFiles())

	notAFolder := filepath.Join(f.user, "file")
	f.write(notAFolder, "")
	f.User.Trash = filepath.Join(notAFolder, "Trash")
	f.do(connect)
	dshtest.FakeHost(t, f.home.Dir)
	assert.Equal(t, outcomes{
		"recycle": "failed: self-test-not-recycled", "notification": "done: self-test-notified", "bridge": "failed: connect-restart",
	}, outcomesOf(f.SelfTest.Run(t.Context(), func() error { return nil })))
	assert.NoDirExists(t, f.home.Keeper("self-test"))
	assert.Empty(t, f.entries())
}

func TestRealDSHAnswersThePingAndItsWordsStayOutOfTheLog(t *testing.T) {
	t.Parallel()
	const word = "zebraplant"
	f := open(t, talk{ID: "kept"})
	f.startLog()
	f.do(connect)
	await := f.serve()
	dsh := f.startDSH()
	dsh.Await("the bridge to answer", func() bool { return f.overview().Host.State == "bridged" })
	assert.Equal(t, "done: self-test-answered", outcomesOf(f.SelfTest.Run(t.Context(), nil))["bridge"])

	id := dsh.CreateSession(dshtest.NewSession{Cwd: tempDir(t)})
	dsh.Model().Next(dshtest.Failure(word + " went wrong"))
	dsh.Say(id, "Water the "+word)
	alert := await("the alert", ofKind(keeper.EventAlert)).Alert
	require.Contains(t, *alert.Message, word)

	var log string
	dsh.Await("the alert's line", func() bool {
		lines, err := logbook.Tail(f.User.LogPath, 1000)
		require.NoError(t, err)
		log = strings.Join(lines, "\n")
		return strings.Contains(log, "kind=error id="+id) && strings.Contains(log, "dsh=bridged why=host-bridged bridge=current")
	})
	assert.NotContains(t, log, word)
}
