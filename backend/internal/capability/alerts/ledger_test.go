package alerts

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/system/host"
)

// clockwork drives a ledger by a clock of its own, with two DSH processes that began long ago.
type clockwork struct {
	*ledger
	now    time.Time
	status host.Status
}

func newClockwork() *clockwork {
	now := time.UnixMilli(1_800_000_000_000)
	hosts := []host.Process{{PID: 1, Started: now.Add(-time.Hour)}, {PID: 2, Started: now.Add(-time.Hour)}}
	return &clockwork{ledger: newLedger(usualTiming, now), now: now, status: host.Status{Hosts: hosts}}
}

func (c *clockwork) event(kind string) bridge.Event {
	return bridge.Event{Kind: kind, PID: 1, Session: "a", Call: "c1", Turn: 1, Outcome: "completed", At: c.now.UnixMilli()}
}

func (c *clockwork) fromBridge(events ...bridge.Event) {
	for _, event := range events {
		c.hearBridge(event, c.now)
	}
}

func (c *clockwork) fromLog(events ...bridge.Event) {
	for _, event := range events {
		event.PID = 0
		c.hearLog(event, "folder", c.now)
	}
}

// after lets time pass, and gives what is then announced.
func (c *clockwork) after(pause time.Duration) string {
	c.now = c.now.Add(pause)
	c.judge(c.unvouched(), c.status, c.now)
	due, _ := c.takeDue(c.now)
	var told []string
	for _, alert := range due {
		c.show(alert)
		if alert.Repeat {
			alert.Source = "again"
		}
		told = append(told, alert.Kind+":"+alert.Source)
	}
	return strings.Join(told, " ")
}

const aWhile = 5 * time.Second

func TestTwoSourcesReportOneEventOnce(t *testing.T) {
	c := newClockwork()
	c.fromBridge(c.event(bridge.Connected))
	wait := c.event(Approval)
	c.fromLog(wait)
	assert.Empty(t, c.after(time.Second))
	c.fromBridge(wait)
	assert.Equal(t, "approval:bridge", c.after(time.Millisecond))

	answer, end := c.event(Resolved), c.event(bridge.TurnEnded)
	c.fromBridge(answer, end)
	assert.Equal(t, "resolved:bridge finished:bridge", c.after(0))
	c.fromLog(wait)
	assert.Empty(t, c.after(aWhile), "the log was behind")
	c.fromLog(answer, end)
	assert.Empty(t, c.after(aWhile))
}

func TestOneCallCanWaitTwice(t *testing.T) {
	c := newClockwork()
	first := c.event(Approval)
	c.fromBridge(first)
	assert.Equal(t, "approval:bridge", c.after(time.Second))
	answer, second := c.event(Resolved), c.event(Approval)
	c.fromBridge(answer, second)
	c.fromLog(first, answer, second)
	assert.Equal(t, "resolved:bridge approval:bridge", c.after(aWhile))
	assert.Len(t, c.waiting(), 1)
}

func TestTheBridgesVerdictWins(t *testing.T) {
	for _, bridgeIsFirst := range []bool{true, false} {
		c := newClockwork()
		end := c.event(bridge.TurnEnded)
		viewed := end
		viewed.Viewed = true
		c.fromBridge(c.event(bridge.Connected))
		if bridgeIsFirst {
			c.fromBridge(viewed)
		}
		c.fromLog(end)
		assert.Empty(t, c.after(time.Second))
		c.fromBridge(viewed, c.event(bridge.Disconnected))
		assert.Empty(t, c.after(aWhile))
	}
}

func TestVerdicts(t *testing.T) {
	for end, kind := range map[bridge.Event]string{
		{Outcome: "completed"}: Finished, {Outcome: "max-tokens"}: Finished, {Outcome: "blocked"}: Finished,
		{Outcome: "completed", Viewed: true}: "", {Outcome: "completed", Continues: true}: "",
		{Outcome: "aborted"}: "", {Outcome: "interrupted"}: "", {Outcome: "forked"}: "",
		{Outcome: "error", Viewed: true, Continues: true}: Error,
	} {
		assert.Equal(t, kind, verdict(end), "%+v", end)
	}
}

func TestAWaitOutlivesTheBridgeComingAndGoing(t *testing.T) {
	c := newClockwork()
	wait := c.event(Question)
	c.fromLog(wait)
	assert.Equal(t, "question:log", c.after(aWhile))
	for _, events := range [][]bridge.Event{
		{c.event(bridge.Connected)}, {c.event(bridge.Disconnected)}, {wait, c.event(bridge.Connected)}, {c.event(bridge.Disconnected)},
	} {
		c.fromBridge(events...)
		assert.Empty(t, c.after(aWhile))
		assert.Len(t, c.waiting(), 1)
	}
	c.fromLog(c.event(Resolved))
	assert.Equal(t, "resolved:log", c.after(0))
}

func TestAWaitThatOnlyTheBridgeKnew(t *testing.T) {
	for name, end := range map[string]func(*clockwork){
		"is not replayed":    func(c *clockwork) { c.fromBridge(c.event(bridge.Connected)) },
		"loses its DSH":      func(c *clockwork) { c.status.Hosts = c.status.Hosts[1:] },
		"loses its log":      func(c *clockwork) { c.fromLog(c.event(logGone)) },
		"has its turn ended": func(c *clockwork) { c.fromLog(c.event(bridge.TurnEnded)) },
	} {
		c := newClockwork()
		c.fromBridge(c.event(Approval), c.event(bridge.Disconnected))
		assert.Equal(t, "approval:bridge", c.after(aWhile), name)
		end(c)
		assert.Equal(t, "resolved:bridge", c.after(0), name)
	}
}

func TestADSHWithNoBridgeBesideOneThatHasOne(t *testing.T) {
	c := newClockwork()
	c.fromBridge(c.event(bridge.Connected))
	c.fromLog(c.event(Approval))
	assert.Equal(t, "approval:log", c.after(usualTiming.bridgeFirst))
	c.status.Hosts = c.status.Hosts[:1]
	assert.Equal(t, "resolved:log", c.after(0))
}

func TestAPolicysAnswerInTheNextFrameMakesNoAlert(t *testing.T) {
	c := newClockwork()
	c.fromLog(c.event(Approval))
	assert.Empty(t, c.after(200*time.Millisecond))
	c.fromLog(c.event(Resolved))
	assert.Empty(t, c.after(aWhile))
}

func TestAWriterThatCannotBeFoundIsBelievedForAWhile(t *testing.T) {
	c := newClockwork()
	c.status = host.Status{Stopped: true}
	c.fromLog(c.event(Approval))
	assert.Equal(t, "approval:log", c.after(aWhile))
	assert.Equal(t, "resolved:log", c.after(usualTiming.unseenHost))
}

func TestAReplayShowsAWaitThatWasTakenForACrash(t *testing.T) {
	c := newClockwork()
	c.status = host.Status{Stopped: true}
	wait := c.event(Approval)
	wait.At -= time.Minute.Milliseconds()
	c.fromLog(wait)
	assert.Empty(t, c.after(aWhile))
	c.fromBridge(wait, c.event(bridge.Connected))
	assert.Equal(t, "approval:bridge", c.after(0))
}

func TestRepeatsAndSwitches(t *testing.T) {
	c := newClockwork()
	c.options = Options{Off: map[string]bool{Approval: true, Finished: true}, Repeat: 5 * time.Minute}
	end := c.event(bridge.TurnEnded)
	end.Session = "b"
	c.fromBridge(c.event(Approval), end)
	assert.Empty(t, c.after(aWhile))
	assert.Empty(t, c.waiting())

	c.options.Off = nil
	assert.Equal(t, "approval:bridge", c.after(0))
	_, next := c.takeDue(c.now)
	assert.Equal(t, c.now.Add(5*time.Minute), next)
	assert.Empty(t, c.after(4*time.Minute))
	assert.Equal(t, "approval:again", c.after(time.Minute))
	assert.Equal(t, "approval:again", c.after(time.Hour), "missed repeats do not pile up")
	c.options.Repeat = 0
	assert.Empty(t, c.after(time.Hour))

	c.fromBridge(c.event(Resolved))
	assert.Equal(t, "resolved:bridge", c.after(2*memory))
	assert.Zero(t, len(c.waits)+len(c.endings)+len(c.over), "nothing is kept of what is over")
}
