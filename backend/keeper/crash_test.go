package keeper_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// step is one change to the disk, with the disk just before it: what a process that is killed there leaves behind.
type step struct {
	op, path string
	disk     disk
}

func (s step) String() string { return s.op + " " + s.path }

// sweep takes one scenario through all its steps.
type sweep struct {
	*fixture
	scenario
	gists gister
	// act makes the change. It gives no items if the change has none.
	act func() ([]change.Result, error)

	start, now disk
	steps      []step
	// whole are the outcomes in which each item is done or undone, and notFreed those in which an entry could not go on.
	before, after           gist
	whole, undone, notFreed []gist
	// precious are the contents that the change keeps, and allowedFaults the reasons for DSH not to start that it may have.
	precious      map[string]bool
	allowedFaults []string

	recovered        map[string]gist
	checked, retried map[string]bool
	stops, failures  int
}

func newSweep(t *testing.T, kind scenario) *sweep {
	s := &sweep{
		fixture: kind.open(t), scenario: kind,
		gists: gister{}, recovered: map[string]gist{}, checked: map[string]bool{}, retried: map[string]bool{},
	}
	var request asked
	if s.act = func() ([]change.Result, error) { return nil, kind.call(s.fixture) }; kind.call == nil {
		request = kind.request(s.fixture)
		s.act = func() ([]change.Result, error) {
			plan, err := s.Apply(t.Context(), request, nil)
			return plan.Items, err
		}
	}
	s.start = s.readDisk()
	s.now = s.start
	s.before = s.outcomeOf(func() { s.allowedFaults = s.startFaults() })
	s.restart(s.start)
	s.steps = s.record(func() {
		items, err := s.act()
		require.NoError(t, err)
		for _, item := range items {
			require.Equal(t, map[bool]string{false: "done", true: "queued"}[kind.dshRuns], item.Status, item.Why)
		}
	})
	s.after, s.allowedFaults = s.gists.of(s.now), append(s.allowedFaults, s.startFaults()...)
	require.NotEqual(t, s.before, s.after)
	kept := s.now.contents()
	s.precious = s.start.contents()
	maps.DeleteFunc(s.precious, func(data string, _ bool) bool { return !kept[data] })

	s.whole, s.undone = []gist{s.before, s.after}, []gist{s.before}
	if kind.prelude != nil {
		s.undone = append(s.undone, s.outcomeOf(func() { kind.prelude(s.fixture, request) }))
	}
	for _, part := range kind.parts {
		s.whole = append(s.whole, s.outcomeOf(func() { part(s.fixture, request) }))
	}
	if kind.notFreed != nil {
		s.notFreed = []gist{s.outcomeOf(func() { kind.notFreed(s.fixture, request) })}
	}
	return s
}

// restart is a new process on this disk.
func (s *sweep) restart(on disk) {
	s.putDisk(s.now, on)
	s.now = on
	s.reopen()
	s.AssumeDSH(s.dshRuns)
}

func (s *sweep) outcomeOf(work func()) gist {
	s.restart(s.start)
	work()
	s.now = s.readDisk()
	return s.gists.of(s.now)
}

// record gives the steps that work takes, and checks that the disk changes in no other way.
func (s *sweep) record(work func()) (steps []step) {
	last := step{op: "start", disk: s.now}
	look := func(op, path string) {
		s.now = s.readDisk()
		for _, changed := range s.now.changedSince(last.disk) {
			require.True(s.t, last.explains(changed, s.now), "%s changed round the hook, after %s", changed, last)
		}
		last = step{op, path, s.now}
	}
	defer s.faults.Intercept(func(op, path string) error {
		look(op, path)
		steps = append(steps, last)
		return nil
	})()
	work()
	look("end", "")
	return steps
}

func (s step) explains(changed string, now disk) bool {
	_, existed := s.disk[changed]
	switch {
	case strings.Contains(changed, filepath.Join("Trash", "info")):
		return true
	case s.op == "write" || s.op == "replace":
		return s.op == "replace" && changed == s.path || filepath.Dir(changed) == filepath.Dir(s.path) && temporary.MatchString(changed)
	case s.op == "move" && !existed:
		for path, moved := range s.disk {
			if (path == s.path || isBelow(s.path, path)) && moved.data == now[changed].data {
				return true
			}
		}
	}
	return changed == s.path || isBelow(s.path, changed)
}

// startFaults names what DSH does not start with.
func (f *fixture) startFaults() (ids []string) {
	for _, finding := range f.findings() {
		if finding.StopsDSH {
			ids = append(ids, *finding.ID)
		}
	}
	return ids
}

func (s *sweep) stopEverywhere() {
	for _, at := range s.steps {
		s.stopAt(at, "stopped before "+at.String())
	}
}

func (s *sweep) stopAt(at step, story string) {
	disks := []disk{at.disk}
	if at.op == "remove" && at.disk[at.path].isDir {
		disks = append(disks, at.disk.halfRemoved(at.path))
	}
	for _, left := range disks {
		s.stops++
		s.requireAmong(s.whole, s.recoverFrom(left, story), story)
	}
	if _, journaled := at.disk[s.home.Keeper("journal.json")]; journaled && at.op != "replace" {
		s.recoverOnAFullDisk(at.disk, story+", then recovered on a full disk")
	}
	if _, journaled := at.disk[s.home.Keeper("journal.json")]; journaled && at.op != "write" && at.op != "mkdir" {
		s.recoverAfterMoreWork(at.disk, story+", then used, then recovered")
	}
}

// recoverAfterMoreWork adds to every log in DSH and edits every project file before the recovery, which must keep it all.
func (s *sweep) recoverAfterMoreWork(left disk, story string) {
	used, work := maps.Clone(left), map[string]string{}
	for path, file := range left {
		isLog := isBelow(s.home.Sessions(), path) && sessionlog.HasLogSuffix(path)
		if file.isDir || temporary.MatchString(path) || !isLog && !isBelow(s.folder(""), path) {
			continue
		}
		work[path] = framed([]string{fmt.Sprintf("{\"type\":\"later\",\"data\":%q}\n", path)})
		used[path] = node{data: file.data + work[path], modified: time.Now().Add(time.Second)}
	}
	s.restart(used)
	s.runQueue()
	s.now = s.readDisk()
	kept := slices.Collect(maps.Keys(s.now.contents()))
	for path, added := range work {
		require.True(s.t, slices.ContainsFunc(kept, func(data string) bool { return strings.Contains(data, added) }), "%s: lost the work in %s", story, path)
	}
}

func (s *sweep) recoverOnAFullDisk(left disk, story string) {
	s.restart(left)
	heal := s.faults.Intercept(func(op, _ string) error { return failures["a full disk"](op, false) })
	_, _ = s.RunQueue(s.t.Context(), nil)
	heal()
	s.requireAfterFailure(slices.Concat(s.whole, s.notFreed), story)
}

func (s *sweep) requireAfterFailure(outcomes []gist, story string) {
	hasNotices := s.method == "RunQueue"
	var allowed []gist
	for _, outcome := range outcomes {
		allowed = append(allowed, outcome.afterFailure(hasNotices))
	}
	s.now = s.readDisk()
	s.requireAmong(allowed, s.recoverFrom(s.now, story).afterFailure(hasNotices), story)
}

// The ways to fail. One refusal leaves the other steps free, and a disk that has filled takes nothing new.
var failures = map[string]func(op string, isFirst bool) error{
	"no permission": func(op string, isFirst bool) error {
		if isFirst && op != "replace" {
			return os.ErrPermission
		}
		return nil
	},
	"a full disk": func(op string, isFirst bool) error {
		if isFirst && op != "write" || op == "replace" || op == "mkdir" {
			return syscall.ENOSPC
		}
		return nil
	},
}

func (s *sweep) failEverywhere() {
	for name, fail := range failures {
		for first, at := range s.steps {
			if fail(at.op, true) == nil {
				continue
			}
			s.failures++
			s.restart(s.start)
			taken := 0
			heal := s.faults.Intercept(func(op, _ string) error {
				if taken++; taken <= first {
					return nil
				}
				return fail(op, taken == first+1)
			})
			items, err := s.act()
			heal()
			story := fmt.Sprintf("%s at %s, reported as %v, %v", name, at, outcomesOf(items), err)
			require.Greater(s.t, taken, first, story)
			s.requireAfterFailure(s.promised(items, err), story)
		}
	}
}

// promised gives the outcomes that agree with what the user was told.
func (s *sweep) promised(items []change.Result, err error) []gist {
	failed := func(item change.Result) bool { return item.Status == "failed" || item.Status == "skipped" }
	mayBeDone := func(item change.Result) bool { return !failed(item) || item.Why.Code == "unfinished" }
	remarked := slices.ContainsFunc(items, func(item change.Result) bool { return item.Why != nil })
	switch {
	case s.call != nil && err == nil && s.method != "RunQueue" && s.method != "EndUndo":
		return []gist{s.after}
	case len(items) == 0 || err != nil:
	case !slices.ContainsFunc(items, mayBeDone) && s.scrap == nil:
		return s.undone
	case !slices.ContainsFunc(items, failed) && !remarked:
		return []gist{s.after}
	case !slices.ContainsFunc(items, failed):
		return slices.Concat(s.whole[1:], s.notFreed)
	}
	return slices.Concat(s.whole, s.undone, s.notFreed)
}

const maxStates = 300

// recoverFrom checks a disk that a change left, and gives what a new process makes of it. That process is stopped at
// each step too, and so is the one after it, until no new state comes up.
func (s *sweep) recoverFrom(left disk, story string) gist {
	state := s.gists.of(left)
	if outcome, known := s.recovered[state.String()]; known {
		return outcome
	}
	require.Less(s.t, len(s.recovered), maxStates, "%s: recovery leaves ever new states", story)
	s.restart(left)
	s.requireSafe(left, state, story)
	steps := s.record(func() { s.runQueue() })
	outcome := s.gists.of(s.now)
	s.recovered[state.String()] = outcome
	s.requireSafe(s.now, outcome, story+", then recovered")
	s.requireRepeatable(outcome, story)
	for _, at := range steps {
		story := story + ",\nthen recovery stopped before " + at.String()
		s.requireAmong([]gist{outcome}, s.recoverFrom(at.disk, story), story)
	}
	return outcome
}

func (s *sweep) requireSafe(left disk, state gist, story string) {
	present := left.contents()
	for data := range s.precious {
		require.True(s.t, present[data], "%s: lost %.200q", story, data)
	}
	seenByDSH := state.without(func(line string) bool { return strings.Contains(line, "/home/keeper/") }).String()
	if !s.checked[seenByDSH] {
		s.checked[seenByDSH] = true
		faults := s.startFaults()
		require.Subset(s.t, s.allowedFaults, faults, "%s: DSH would not start", story)
		if os.Getenv("KEEPER_TEST_BOOT_EVERY_STOP") != "" && len(faults) == 0 {
			s.bootCopy(story)
		}
	}
}

// requireRepeatable asks again for a change that was undone.
func (s *sweep) requireRepeatable(outcome gist, story string) {
	if s.retried[outcome.String()] || s.scrap == nil && !slices.Equal(outcome, s.before) {
		return
	}
	s.retried[outcome.String()] = true
	_, err := s.act()
	require.NoError(s.t, err, story)
	s.now = s.readDisk()
	again, after := s.gists.of(s.now).without(s.stays), s.after.without(s.stays)
	require.True(s.t, slices.Equal(again, after), "%s,\nthen asked for again, it %s", story, again.against(after))
}

func (s *sweep) requireAmong(allowed []gist, outcome gist, story string) {
	matches := func(whole gist) bool { return slices.Equal(whole.without(s.isScrap), outcome.without(s.isScrap)) }
	if !slices.ContainsFunc(allowed, matches) {
		require.FailNow(s.t, "neither wholly done nor wholly undone, or not as reported",
			"%s.\nBeside undone it %s\nBeside done it %s", story, outcome.against(s.before), outcome.against(s.after))
	}
}

func (s *sweep) isScrap(line string) bool {
	return s.stays(line) || slices.ContainsFunc(s.scrap, func(name string) bool { return strings.Contains(line, name) })
}

func (s *sweep) stays(line string) bool {
	return slices.ContainsFunc(s.ignored, func(name string) bool { return strings.Contains(line, name) })
}

func TestRestoringAfterACrashDoesNotFinishDestroyingFirst(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Snapshots: 1}, talk{ID: "sub", Owner: "a"})
	logs, cut := f.logs(), false
	restoreDisk := f.faults.Intercept(func(_, path string) error {
		if cut = cut || path == f.home.Registry(); cut {
			return os.ErrPermission
		}
		return nil
	})
	f.apply(asked{Action: "delete", IDs: []string{"a"}, To: "permanent"})
	restoreDisk()
	require.Len(t, f.entries(), 1)
	f.do(restore("a"))
	assert.Equal(t, logs, f.logs())
}
