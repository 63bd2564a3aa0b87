package alerts

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestEveryKindComesFromALog(t *testing.T) {
	inBothFormats(t, func(t *testing.T, home string, format int) {
		startHost(t, home)
		k := startKeeper(t, home, testTiming)
		log := newLog(t, home, "a", format, nil).add(started(1), called("c1", "bash"), asked("c1"))
		approval := k.expect(Approval, "a")
		assert.Equal(t, Alert{
			Kind: Approval, Key: approval.Key, ID: "a", Root: "a", Title: new("About a"), Workspace: new("garden"), Tool: new("bash"),
			At: *approval.Since, Since: &approval.At, Source: FromLog,
		}, approval)
		log.add(decided("c1"))
		assert.Equal(t, approval.Key, k.expect(Resolved, "a").Key)

		for tool, kind := range map[string]string{"ask_user_question": Question, "exit_plan_mode": PlanReview} {
			log.add(called(tool, tool), log.result("another call"))
			assert.Equal(t, []Alert{k.expect(kind, "a")}, k.Waiting())
			log.add(log.result(tool))
			k.expect(Resolved, "a")
			assert.Empty(t, k.Waiting())
		}
		log.add(ended(1, "completed"))
		k.expect(Finished, "a")
		log.add(prompted(), started(2), failed(2, "out of tea"))
		assert.Equal(t, "out of tea", *k.expect(Error, "a").Message)
	})
}

func TestQuietEvents(t *testing.T) {
	inBothFormats(t, func(t *testing.T, home string, format int) {
		startHost(t, home)
		k := startKeeper(t, home, testTiming)
		log := newLog(t, home, "a", format, nil)
		log.add(started(1), asked("policy"), decided("policy"), called("refused", "exit_plan_mode"), log.result("refused"))
		log.add(ended(1, "aborted"), prompted(), started(2), ended(2, "interrupted"))
		log.add(prompted(), started(3), prompted(), ended(3, "completed"), started(4), failed(4, "last"))
		assert.Equal(t, "last", *k.expect(Error, "a").Message)

		// A prompt that the user sends after the end does not take it back.
		log.add(prompted(), started(5), ended(5, "completed"), prompted(), started(6))
		k.expect(Finished, "a")
	})
}

func TestASubagentWaitsUnderItsTopConversationAndEndsQuietly(t *testing.T) {
	inBothFormats(t, func(t *testing.T, home string, format int) {
		startHost(t, home)
		k := startKeeper(t, home, testTiming)
		k.frozen.Store(true)
		top := newLog(t, home, "top", format, nil)
		newLog(t, home, "middle", format, object{"origin": "subagent", "parentSession": "top"})
		leaf := newLog(t, home, "leaf", format, object{"origin": "subagent", "parentSession": "middle"})
		leaf.add(started(1), asked("c1"))
		alert := k.expect(Approval, "leaf")
		assert.Equal(t, []string{"top", "About top"}, []string{alert.Root, *alert.Title})
		assert.Nil(t, k.catalog.Last().Find("top"), "no View has these conversations")

		leaf.add(ended(1, "completed"), prompted(), started(2), failed(2, "the parent's business"))
		k.expect(Resolved, "leaf")
		k.awaitLedger("both ends to be dealt with", func(l *ledger) bool { return len(l.endings) == 0 })
		top.add(started(1), ended(1, "completed"))
		k.expect(Finished, "top")
	})
}

func TestTheBridgeTellsOfConversationsThatHaveNoLogYet(t *testing.T) {
	k := startKeeper(t, newHome(t, sample.Conversation{ID: "top", Title: "Sort the seeds"}), testTiming)
	now := time.Now().UnixMilli()
	k.Hear(bridge.Event{Kind: Approval, PID: 1, Session: "child", Parent: "top", At: now})
	alert := k.expect(Approval, "child")
	assert.Equal(t, []string{"top", "Sort the seeds", "project"}, []string{alert.Root, *alert.Title, *alert.Workspace})

	k.Hear(bridge.Event{Kind: bridge.TurnEnded, PID: 1, Session: "child", Parent: "top", Outcome: "completed", At: now + 1})
	k.Hear(bridge.Event{Kind: bridge.TurnEnded, PID: 1, Session: "unknown", Outcome: "completed", At: now + 2})
	k.expect(Resolved, "child")
	assert.Equal(t, "unknown", *k.expect(Finished, "unknown").Title)
}

func TestAtStartOnlyAWaitInARunningDSHShows(t *testing.T) {
	inBothFormats(t, func(t *testing.T, home string, format int) {
		crashed := newLog(t, home, "crashed", format, nil)
		crashed.age = time.Minute
		crashed.add(started(1), asked("c1"))
		startHost(t, home)
		done := newLog(t, home, "done", format, nil)
		done.age = time.Millisecond
		done.add(started(1), asked("c1"), decided("c1"), ended(1, "completed"), started(2), failed(2, "old"))
		waiting := newLog(t, home, "waiting", format, nil).add(started(1), asked("c1"))

		k := startKeeper(t, home, testTiming)
		assert.Equal(t, []Alert{k.expect(Approval, "waiting")}, k.Waiting())
		crashed.age = 0
		crashed.add(crashed.result("c1"), ended(1, "interrupted"))
		waiting.add(ended(1, "aborted"))
		k.expect(Resolved, "waiting")
		crashed.add(prompted(), started(2), failed(2, "new"))
		k.expect(Error, "crashed")
	})
}

func TestConfigureReachesTheWaitsThatArePending(t *testing.T) {
	home := newHome(t)
	startHost(t, home)
	k := startKeeper(t, home, testTiming)
	k.Configure(Options{Off: map[string]bool{Question: true}})
	newLog(t, home, "older", 0, nil).add(started(1), called("c1", "ask_user_question"))
	k.awaitLedger("the question", func(l *ledger) bool { return len(l.waits) == 1 })
	newLog(t, home, "z-newer", 0, nil).add(started(1), asked("c1"))
	approval := k.expect(Approval, "z-newer")
	assert.Equal(t, []Alert{approval}, k.Waiting())

	k.Configure(Options{})
	assert.Equal(t, []Alert{k.expect(Question, "older"), approval}, k.Waiting())

	k.Configure(Options{Off: map[string]bool{Question: true}, Repeat: 20 * time.Millisecond})
	for range 2 {
		again := k.expect(Approval, "z-newer")
		assert.True(t, again.Repeat)
		assert.Equal(t, []any{approval.Key, *approval.Since}, []any{again.Key, *again.Since})
	}
}

func TestWaitsClearByThemselves(t *testing.T) {
	home := newHome(t)
	_, kill := startHost(t, home)
	k := startKeeper(t, home, testTiming)
	wait := func(id string) *fakeLog {
		log := newLog(t, home, id, 4, nil).add(started(1), asked("c1"))
		k.expect(Approval, id)
		return log
	}

	deleted := filepath.Dir(wait("deleted").path)
	k.catalog.Unwatch(deleted)
	require.NoError(t, os.Rename(deleted, filepath.Join(t.TempDir(), "entry")))
	k.expect(Resolved, "deleted")

	leased := newLog(t, home, "leased", 4, nil)
	release := dshtest.HoldLease(t, filepath.Dir(leased.path))
	k.await("the lease to show", func() bool { return len(k.catalog.Last().Host.Held) == 1 })
	leased.add(started(1), asked("c1"))
	k.expect(Approval, "leased")
	release()
	k.expect(Resolved, "leased")

	wait("killed")
	startHost(t, home)
	kill()
	k.expect(Resolved, "killed")
	assert.Empty(t, k.Waiting())
}
