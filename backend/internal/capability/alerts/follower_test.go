package alerts

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/fsx"
)

// kindsRead gives the kinds of what a tail finds new in a log.
func kindsRead(t *testing.T, read *tail, log *fakeLog) (kinds []string) {
	for _, event := range read.read(t.Context(), log.path, fsx.StampOf(log.path), time.Now().Add(-newsAge).UnixMilli()) {
		kinds = append(kinds, event.Kind)
	}
	return kinds
}

func TestATornFrameIsToldOnce(t *testing.T) {
	log := newLog(t, t.TempDir(), "a", 0, nil)
	// Whole lines come out of a torn frame only if it has several blocks.
	long := logged{"assistant/message", object{"text": string(make([]byte, 100_000))}}
	frame := log.frame(started(1), ended(1, "completed"), prompted(), started(2), asked("c1"), long, decided("c1"))
	var read tail
	log.write(frame[:len(frame)-6])
	assert.Equal(t, []string{bridge.TurnEnded, Approval}, kindsRead(t, &read, log))
	assert.Empty(t, kindsRead(t, &read, log))
	log.write(frame[len(frame)-6:])
	assert.Equal(t, []string{Resolved}, kindsRead(t, &read, log))
}

func TestOnlyNewFramesAreRead(t *testing.T) {
	log := newLog(t, t.TempDir(), "a", 4, nil).add(started(1))
	var read tail
	assert.Empty(t, kindsRead(t, &read, log))
	file, err := os.OpenFile(log.path, os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.WriteString("a read from the start fails here")
	require.NoError(t, err)
	require.NoError(t, file.Close())
	assert.Equal(t, []string{Approval}, kindsRead(t, &read, log.add(asked("c1"))))
}

func TestAQuestionInsideRunCodeWaits(t *testing.T) {
	for format, kind := range map[int]string{0: "tool/code-dispatch", 4: "tool/ptc-dispatch"} {
		log, nested := newLog(t, t.TempDir(), "a", format, nil), object{"rootCallId": "c1", "name": "ask_user_question"}
		var read tail
		assert.Equal(t, []string{Question}, kindsRead(t, &read, log.add(started(1), logged{kind + "-start", nested})))
		assert.Empty(t, kindsRead(t, &read, log.add(logged{kind, object{"rootCallId": "c1", "name": "read"}})))
		assert.Equal(t, []string{Resolved}, kindsRead(t, &read, log.add(logged{kind, nested})))
	}
}

func TestLogsThatArriveWholeAreHistory(t *testing.T) {
	home, elsewhere := newHome(t), t.TempDir()
	startHost(t, home)
	k := startKeeper(t, home, testTiming)
	live := newLog(t, home, "live", 0, nil).add(started(1), ended(1, "completed"))
	k.expect(Finished, "live")

	restored := newLog(t, elsewhere, "restored", 0, nil)
	restored.age = 10 * time.Minute
	restored.add(started(1), ended(1, "completed"), prompted(), started(2), asked("c1"))
	require.NoError(t, os.Rename(filepath.Dir(restored.path), filepath.Join(filepath.Dir(live.path), "..", "restored")))

	fork := newLog(t, home, "fork", 4, object{"parentSession": "live", "createdAt": time.Now().Add(time.Minute).UnixMilli()})
	fork.add(started(1), ended(1, "completed"), prompted(), started(2), asked("c1"))

	// The new generation repeats turn 1, and DSH goes on in it.
	migrated := newLog(t, home, "live", 4, nil).add(started(1), ended(1, "completed"), prompted(), started(2), asked("c2"))
	k.expect(Approval, "live")

	replacement := newLog(t, elsewhere, "live", 4, nil).add(started(1), ended(1, "completed"))
	require.NoError(t, os.Rename(replacement.path, migrated.path))
	k.expect(Resolved, "live")
	migrated.add(prompted(), started(2), failed(2, "last"))
	k.expect(Error, "live")
	assert.Empty(t, k.Waiting())
}

func TestAConversationTooOldForAWatchAlerts(t *testing.T) {
	t.Parallel()
	newer := make([]sample.Conversation, 1000)
	for i := range newer {
		newer[i].ID = fmt.Sprint("newer-", i)
	}
	home := newHome(t, newer...)
	old, longAgo := newLog(t, home, "old", 0, nil), time.Now().AddDate(-1, 0, 0)
	require.NoError(t, os.Chtimes(old.path, longAgo, longAgo))
	require.NoError(t, os.Chtimes(filepath.Dir(old.path), longAgo, longAgo))
	startHost(t, home)
	k := startKeeper(t, home, testTiming)
	k.frozen.Store(true)
	old.add(started(1), asked("c1"))
	assert.Equal(t, "About old", *k.expect(Approval, "old").Title)
}
