package autoarchive

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
)

// clock looks at an alarm every two seconds, and makes a run whenever it rings.
type clock struct {
	alarm     Alarm
	settings  state.Settings
	now       time.Time
	lastRunAt int64
}

// pass gives the times into this stretch at which there were runs.
func (c *clock) pass(stretch time.Duration) (runs []time.Duration) {
	for start := c.now; c.now.Sub(start) < stretch; c.now = c.now.Add(2 * time.Second) {
		if c.alarm.Look(c.now); c.alarm.Rings(c.settings, c.lastRunAt, c.now) {
			c.lastRunAt, runs = c.now.UnixMilli(), append(runs, c.now.Sub(start))
		}
	}
	return runs
}

func TestRunsComeEveryIntervalAndAfterSleep(t *testing.T) {
	const delay = 8 * time.Second
	c := clock{alarm: Alarm{Delay: delay}, settings: state.Defaults(), now: time.UnixMilli(1_790_000_000_000)}
	assert.Empty(t, c.pass(time.Hour), "the schedule starts off")

	c.settings.AutoArchive = true
	assert.Equal(t, []time.Duration{0, 30 * time.Minute, time.Hour}, c.pass(65*time.Minute))

	c.now = c.now.Add(5 * time.Minute)
	assert.Equal(t, []time.Duration{delay}, c.pass(10*time.Minute), "a sleep shorter than the interval")

	c.alarm = Alarm{Delay: delay}
	assert.Empty(t, c.pass(10*time.Minute), "a restart keeps the schedule")

	c.now = c.now.Add(-24 * time.Hour)
	assert.Equal(t, []time.Duration{delay}, c.pass(10*time.Minute), "a clock that was set back")
}

func TestRunsThatChangeNothingPushOutNoneThatDid(t *testing.T) {
	var history state.History
	record := func(id, mode string, statuses ...string) {
		run := state.Run{ID: id, At: history.LastRunAt + 1, Mode: mode}
		for _, status := range statuses {
			run.Items = append(run.Items, state.RunItem{Action: change.Archive, Status: status})
		}
		Record(&history, run)
	}
	for i := range 40 {
		record(strconv.Itoa(i), Scheduled, change.Done)
	}
	for range 40 {
		record("refused", Scheduled, change.Skipped)
		record("previewed", Previewed, change.Planned)
		record("empty", Scheduled)
	}
	assert.EqualValues(t, 160, history.LastRunAt)
	assert.Len(t, history.Runs, 30)
	assert.Equal(t, []string{"previewed", "39", "11"}, []string{history.Runs[0].ID, history.Runs[1].ID, history.Runs[29].ID})
}
