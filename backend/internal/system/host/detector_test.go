package host

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

// fixture is a Detector whose processes and clock the test sets, with one log.
type fixture struct {
	*Detector
	t     *testing.T
	hosts []Process
	err   error
	clock time.Time
	log   Log
}

func newFixture(t *testing.T) *fixture {
	s := &fixture{t: t, clock: time.Unix(1_800_000_000, 0)}
	s.log = Log{Dir: t.TempDir(), Path: "session.jsonl", Size: 100, ModTime: s.clock}
	s.Detector = &Detector{
		FindBridges: func(context.Context) []*bridge.Client { return nil },
		FindHosts:   func(context.Context) ([]Process, error) { return s.hosts, s.err },
		now:         func() time.Time { return s.clock },
	}
	return s
}

func (s *fixture) write() {
	s.clock = s.clock.Add(time.Second)
	s.log.Size, s.log.ModTime = s.log.Size+10, s.clock
}

func (s *fixture) expect(code string, log Log) Status {
	s.t.Helper()
	s.clock = s.clock.Add(time.Second)
	status := s.Detect(s.t.Context(), []Log{log})
	assert.Equal(s.t, code, status.Why.Code)
	assert.Equal(s.t, code == "host-stopped", status.Stopped)
	assert.NotEqual(s.t, code, status.Why.In(wording.English))
	assert.NotEqual(s.t, code, status.Why.In(wording.Chinese))
	return status
}

func TestGrowthWithNoHostIsUnsureUntilTheLogsRest(t *testing.T) {
	s := newFixture(t)
	s.expect("host-stopped", s.log)
	s.write()
	assert.Equal(t, s.log.Path, s.expect("host-log-growing", s.log).Why.Values["path"])
	s.clock = s.clock.Add(quietPeriod / 2)
	s.expect("host-log-growing", s.log)
	s.clock = s.clock.Add(quietPeriod / 2)
	s.expect("host-stopped", s.log)
}

func TestTouchedNewAndReorderedLogsAreNotGrowth(t *testing.T) {
	s := newFixture(t)
	older := s.log
	s.write()
	s.expect("host-stopped", s.log)
	s.expect("host-stopped", older)
	s.expect("host-stopped", s.log)
	s.log.ModTime = s.clock
	s.expect("host-stopped", s.log)
	s.write()
	s.log.Path = "session.v4.jsonl"
	s.expect("host-stopped", s.log)
}

func TestAHostsLastWritesAreItsOwnEvenWhenSeenLate(t *testing.T) {
	s := newFixture(t)
	s.hosts = []Process{{PID: 7, HomeKnown: true}}
	stale := s.log
	s.expect("host-running", stale)
	s.write()
	s.hosts = nil
	s.expect("host-stopped", stale)
	s.expect("host-stopped", s.log)
	s.write()
	s.expect("host-log-growing", s.log)
}

func TestAHostSeenByAppearedExplainsGrowth(t *testing.T) {
	s := newFixture(t)
	s.expect("host-stopped", s.log)
	s.hosts = []Process{{PID: 7, HomeKnown: true}}
	assert.True(t, s.Appeared(t.Context()))
	s.write()
	s.hosts = nil
	s.expect("host-stopped", s.log)
}

func TestHeldLeaseIsUnsure(t *testing.T) {
	s := newFixture(t)
	stop := dshtest.HoldLease(t, s.log.Dir)
	assert.Equal(t, map[string]bool{s.log.Dir: true}, s.expect("host-lease-held", s.log).Held)
	stop()
	s.expect("host-stopped", s.log)
}

func TestDoubtIsNeverStopped(t *testing.T) {
	s := newFixture(t)
	s.err = errors.New("denied")
	s.expect("host-no-process-list", s.log)
	assert.True(t, s.Appeared(t.Context()))

	s.err, s.hosts = nil, []Process{{PID: 7}}
	assert.Zero(t, s.expect("host-home-unknown", s.log).Since())
	assert.True(t, s.Appeared(t.Context()))
}

func TestSinceIsTheEarliestKnownStart(t *testing.T) {
	early := time.Unix(10, 0)
	status := Status{Hosts: []Process{{Started: time.Unix(20, 0)}, {Started: early}, {}}}
	assert.Equal(t, early, status.Since())
}

func TestAHomeInsideWSLIsNeverCalledStopped(t *testing.T) {
	detector := NewDetector(t.TempDir())
	detector.inWSL = true
	status := detector.Detect(t.Context(), nil)
	assert.Equal(t, []bool{false, true, true}, []bool{status.Stopped, status.ReadOnly, detector.Appeared(t.Context())})
	assert.Equal(t, "home-in-wsl", status.Why.Code)
}
