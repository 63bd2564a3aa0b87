package alerts

import (
	"context"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// realTiming gives a DSH on a busy machine time to write down what happens at once.
var realTiming = timing{minAge: time.Second, bridgeFirst: time.Hour, lookForHost: 200 * time.Millisecond}

// stage is a real DSH with one workspace.
type stage struct {
	*dshtest.DSH
	page                     *dshtest.Page
	home, project, workspace string
}

func newStage(t testing.TB) *stage {
	t.Helper()
	project, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	s := &stage{home: t.TempDir(), project: project}
	dshtest.AddPolicy(t, s.home)
	s.DSH = dshtest.Start(t, s.home)
	s.page, s.workspace = s.OpenPage(), s.CreateWorkspace(project)
	return s
}

// begin starts a conversation, whose title is its prompt.
func (s *stage) begin(prompt string, replies ...dshtest.Reply) string {
	id := s.CreateSession(dshtest.NewSession{WorkspaceID: s.workspace})
	s.Model().Next(replies...)
	s.Prompt(id, prompt)
	return id
}

// connect returns once the Tracker hears DSH's bridge.
func (s *stage) connect(t testing.TB, k *keeper) (disconnect func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var following sync.WaitGroup
	following.Go(func() { bridge.Follow(ctx, layout.Home{Dir: s.home}, k.Hear) })
	disconnect = func() { cancel(); following.Wait() }
	t.Cleanup(disconnect)
	k.awaitLedger("the bridge", func(l *ledger) bool { return l.bridged[s.PID()] })
	return disconnect
}

// playEveryKind shows each alert exactly once, and the quiet cases by what comes next.
func (s *stage) playEveryKind(t *testing.T, k *keeper, source string) {
	expect := func(kind, id string) Alert {
		t.Helper()
		alert := k.expect(kind, id)
		assert.Equal(t, source, alert.Source, kind)
		assert.Equal(t, filepath.Base(s.project), *alert.Workspace, kind)
		return alert
	}

	id := s.begin("Tidy the shed", dshtest.Approval("true"), dshtest.Question("Which shelf?", "Top", "Bottom"))
	approval := expect(Approval, id)
	assert.Equal(t, []string{"Tidy the shed", "bash", id}, []string{*approval.Title, *approval.Tool, approval.Root})
	assert.Equal(t, []Alert{approval}, k.Waiting())
	assert.Equal(t, "true\nThe test wants an approval request.", *approval.Subject)
	assert.Equal(t, "danger-full-access", *approval.Asked.Access)
	assert.Equal(t, source == FromBridge, approval.Rejectable)
	s.page.Allow(id)
	assert.Equal(t, approval.Key, expect(Resolved, id).Key)
	assert.Equal(t, "Which shelf?\nTop / Bottom", *expect(Question, id).Subject)
	s.page.Answer(id)
	expect(Resolved, id)
	expect(Finished, id)

	s.EnterPlanMode(id)
	s.Model().Next(dshtest.PlanReview("Shelves first"), dshtest.Failure("out of tea"))
	s.Prompt(id, "Plan it")
	assert.Equal(t, "Shelves first", *expect(PlanReview, id).Subject)
	s.page.Answer(id)
	expect(Resolved, id)
	assert.Contains(t, *expect(Error, id).Message, "out of tea")

	cancelled := s.begin("Never mind", dshtest.Approval("true"))
	expect(Approval, cancelled)
	s.Call("session.cancel", map[string]string{"sessionId": cancelled}, nil)
	expect(Resolved, cancelled)

	// Neither the policy's answer nor the first of two queued turns is heard of.
	hang, release := dshtest.Hang(dshtest.Text("One."))
	queued := s.begin("Two things", dshtest.AllowedApproval("true"), hang, dshtest.Failure("second turn"))
	s.page.Take(queued, "approval/decided")
	s.Prompt(queued, "And another")
	release()
	expect(Error, queued)

	parent := s.begin("Delegate it", dshtest.Subagent("Do the part"), dshtest.Approval("true"))
	asked := k.next().Alert
	assert.Equal(t, []string{Approval, parent, "Delegate it"}, []string{asked.Kind, asked.Root, *asked.Title})
	require.NotEqual(t, parent, asked.ID)
	s.page.Reject(asked.ID)
	expect(Resolved, asked.ID)
	expect(Finished, parent)
	assert.Empty(t, k.Waiting())
}

func TestRealDSHFromLogs(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.WaitIdle(s.begin("Long ago"))
	early := s.begin("Before Keeper", dshtest.Approval("true"))
	s.page.Take(early, "approval/asked")
	k := startKeeper(t, s.home, realTiming)
	assert.Equal(t, "Before Keeper", *k.expect(Approval, early).Title)

	s.page.Reject(early)
	k.expect(Resolved, early)
	k.expect(Finished, early)
	s.playEveryKind(t, k, FromLog)

	crashed := s.begin("Cut short", dshtest.Question("Still there?", "Yes"))
	k.expect(Question, crashed)
	s.Kill()
	k.expect(Resolved, crashed)
	k.stop()

	// A new Keeper and a new DSH, which closes the crashed turn when the conversation is resumed.
	s.DSH = dshtest.Start(t, s.home)
	k = startKeeper(t, s.home, realTiming)
	s.Model().Next(dshtest.Failure("after the crash"))
	s.Prompt(crashed, "Go on")
	k.expect(Error, crashed)
	assert.Empty(t, k.Waiting())
}

func TestRealDSHWithTheBridge(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	k := startKeeper(t, s.home, realTiming)
	early := s.begin("Before the bridge", dshtest.Question("Which one?", "This"))
	assert.Equal(t, FromLog, k.expect(Question, early).Source)
	require.NoError(t, bridge.Install(layout.Home{Dir: s.home}))
	disconnect := s.connect(t, k)
	s.page.Answer(early)
	k.expect(Resolved, early)
	assert.Equal(t, FromBridge, k.expect(Finished, early).Source)

	s.playEveryKind(t, k, FromBridge)

	// With the bridge gone, anything that the logs still had to say would come now.
	dropped := s.begin("Across a drop", dshtest.Approval("true"))
	assert.Equal(t, FromBridge, k.expect(Approval, dropped).Source)
	disconnect()
	s.page.Reject(dropped)
	k.expect(Resolved, dropped)
	assert.Equal(t, FromLog, k.expect(Finished, dropped).Source)
	k.stop()

	crashed := s.begin("Before Keeper", dshtest.Approval("true"))
	s.page.Take(crashed, "approval/asked")
	k = startKeeper(t, s.home, realTiming)
	s.connect(t, k)
	k.expect(Approval, crashed)
	s.Kill()
	k.expect(Resolved, crashed)
	assert.Empty(t, k.Waiting())
}
