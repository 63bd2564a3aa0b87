package keeper_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

// agreement is one action, and what stops it if the user does that after agreeing to it. Nothing else may.
type agreement struct {
	stoppedBy string
	// shape adapts the conversation, which has a project file and a snapshot. Request prepares the change to it.
	shape   func(*talk)
	request func(f *fixture, id string) asked
	// inHome names the file that it edits, if that is not the project's.
	inHome string
	// atOnce says that it never waits in the queue.
	atOnce, hasSubagent, needsStopped bool
}

func onSnapshotsEntry(action string) func(*fixture, string) asked {
	return func(f *fixture, id string) asked {
		f.trash()
		f.do(asked{Action: "clean-snapshots", IDs: []string{id}, To: "bin"})
		return asked{Action: action, IDs: []string{id}}
	}
}

var agreements = map[string]agreement{
	"archive": {stoppedBy: "prompt", request: func(_ *fixture, id string) asked { return archive(id) }},
	"archive idle with snapshots": {stoppedBy: "prompt star snapshot", request: func(_ *fixture, id string) asked {
		return asked{Action: "archive", IDs: []string{id}, IdleMs: 1, WithSnapshots: true, OfferUndo: true}
	}},
	"auto-archive": {stoppedBy: "prompt star", atOnce: true, request: func(_ *fixture, id string) asked {
		return asked{Action: "auto-archive", IDs: []string{id}}
	}, shape: func(c *talk) { c.Idle = 900 * day }},
	"unarchive": {shape: func(c *talk) { c.Archived = true }, request: func(_ *fixture, id string) asked { return unarchive(id) }},
	"clean":     {shape: func(c *talk) { c.Ungrouped = true }, request: func(_ *fixture, id string) asked { return clean(id) }},
	"delete": {stoppedBy: "prompt star lock edit snapshot", hasSubagent: true, request: func(_ *fixture, id string) asked {
		return to("permanent", withFiles(remove(id)))
	}},
	"clean-snapshots": {stoppedBy: "prompt star snapshot", atOnce: true, request: func(_ *fixture, id string) asked {
		return asked{Action: "clean-snapshots", IDs: []string{id}, To: "permanent"}
	}},
	"clean-generations": {stoppedBy: "prompt star", request: cleaningGenerations},
	// What stops this one is a log that names it.
	"clean-attachments": {request: func(f *fixture, id string) asked { return cleanAttachments(f.store(id)) }},

	"purge":   {stoppedBy: "star lock", atOnce: true, request: onSnapshotsEntry("purge")},
	"send-on": {stoppedBy: "star lock", atOnce: true, request: onSnapshotsEntry("send-on")},
	"restore": {hasSubagent: true, request: func(f *fixture, id string) asked {
		f.do(remove(id + "-sub"))
		return restore(id + "-sub")
	}},
	"import": {hasSubagent: true, request: func(f *fixture, id string) asked {
		request := importOf(f.export(id + "-sub"))
		f.do(to("permanent", remove(id+"-sub")))
		return request
	}},
	"restore-backup": {stoppedBy: "prompt snapshot", shape: func(c *talk) { c.Turns = 2 }, request: func(f *fixture, id string) asked {
		// Another process takes the backup, or this one would see the log grow, and wait for that DSH.
		other, log := *f, f.row(id).Log
		other.reopen()
		whole := f.read(log)
		other.firstTurnOf(id)
		request := f.fromBackup(other.backUp().Backup, id)
		f.write(log, whole)
		return request
	}},
	"rename": {request: func(_ *fixture, id string) asked { return renamed(id, "Renamed") }},
	"move":   {stoppedBy: "prompt lock edit", request: func(f *fixture, id string) asked { return withFiles(moveTo(f.folder("other"), id)) }},
	"relink": {shape: func(c *talk) { c.Folder = c.ID }, request: func(f *fixture, id string) asked {
		require.NoError(f.t, os.Mkdir(f.folder(id+"-new"), 0o700))
		return relink(f.folder(id), f.folder(id+"-new"))
	}},
	"rewind": {stoppedBy: "prompt edit", atOnce: true, request: func(_ *fixture, id string) asked { return rewindTo(id, 1) }},
	"redo": {stoppedBy: "prompt edit", atOnce: true, request: func(f *fixture, id string) asked {
		f.do(rewindTo(id, 1))
		return redoFiles(id)
	}},
	"restore-file": {stoppedBy: "edit", atOnce: true, request: func(f *fixture, id string) asked {
		path := filepath.Join(*f.row(id).Cwd, id+".txt")
		f.write(path, "spoilt")
		return f.toVersion(path, 0)
	}},
	"repair": {stoppedBy: "prompt snapshot", needsStopped: true, request: func(f *fixture, id string) asked {
		f.write(f.row(id).Log, framed(f.linesOf(f.row(id).Log)))
		return repair(id)
	}},
	"go-back": {stoppedBy: "edit", atOnce: true, inHome: "settings.yaml", request: func(f *fixture, id string) asked {
		f.write(f.home.Join("settings.yaml"), "a: {}\n")
		point := state.RestorePoint{ID: id, Profile: "unused", Files: map[string][]byte{"settings.yaml": []byte("b: {}\n")}}
		require.NoError(f.t, state.KeepRestorePoint(f.t.Context(), f.home, point))
		return goBack(id)
	}},
	"switch-plugin": {stoppedBy: "edit", atOnce: true, inHome: "profiles/headless/cordis.patch.yml", request: func(f *fixture, _ string) asked {
		f.write(f.home.Join("profiles/headless/cordis.patch.yml"), "- insert: [{id: a, name: zod}]\n")
		return switchOff("headless/a")
	}},
	// DSH runs with this fault, so its repair can go through the bridge.
	"repair from a fuller copy": {stoppedBy: "prompt snapshot", request: func(f *fixture, id string) asked {
		lines := f.linesOf(f.row(id).Log)
		more := fmt.Sprintf(`{"type":"plan/mode","seq":%d,"time":1,"data":{"active":true}}`, len(lines)-1)
		f.write(filepath.Join(f.dir(id), fullerCopy), framed(lines[:1], lines[1:], []string{more}))
		return repair(id)
	}},
}

const fullerCopy = "session (conflicted copy).jsonl.zstd"

const (
	afterPreview = "after the preview"
	whileQueued  = "while queued"
	asItBegins   = "as it begins"
	// By then its folders have moved and DSH leaves it alone, so only a mark or a cancel can reach it.
	halfWay = "half way"

	editedText = "edited meanwhile"
)

// trial is one action, with what the user does at one moment, on a conversation of its own.
type trial struct {
	agreement
	*fixture
	id, action, moment, activity string

	// other is another Keeper process, which sees a DSH that is not connected.
	other  *keeper.Service
	prompt func(id string)
	file   string
}

// activitiesAt gives each activity that stops the action by itself, and all the others together.
func (a agreement) activitiesAt(moment string) (trials []string) {
	activities := []string{"prompt", "edit", "snapshot", "star", "lock"}
	if moment == halfWay {
		activities = []string{"star", "lock"}
	}
	// Outside the queue, a cancel lets an item that has begun run to its end.
	if moment != halfWay || !a.atOnce {
		trials = []string{"cancel"}
	}
	var harmless []string
	for _, activity := range activities {
		if a.isStoppedBy(activity) {
			trials = append(trials, activity)
		} else {
			harmless = append(harmless, activity)
		}
	}
	if len(harmless) > 0 {
		trials = append(trials, strings.Join(harmless, " "))
	}
	return trials
}

func (a agreement) isStoppedBy(activity string) bool {
	return activity == "cancel" || slices.Contains(strings.Fields(a.stoppedBy), activity)
}

func allTrials(bridged bool) (trials []*trial, talks []talk) {
	for _, action := range slices.Sorted(maps.Keys(agreements)) {
		agreed := agreements[action]
		for _, moment := range []string{afterPreview, whileQueued, asItBegins, halfWay} {
			if agreed.atOnce && moment == whileQueued || agreed.needsStopped && bridged {
				continue
			}
			for _, activity := range agreed.activitiesAt(moment) {
				id := fmt.Sprint("t", len(trials))
				trials = append(trials, &trial{agreement: agreed, id: id, action: action, moment: moment, activity: activity})
				c := talk{ID: id, Creates: []string{id + ".txt"}, Snapshots: 1, Uncached: true}
				if agreed.shape != nil {
					agreed.shape(&c)
				}
				if talks = append(talks, c); agreed.hasSubagent {
					talks = append(talks, talk{ID: id + "-sub", Owner: id, Uncached: true})
				}
			}
		}
	}
	return trials, talks
}

func TestAChangeDoesOnlyWhatTheUserAgreedTo(t *testing.T) {
	t.Parallel()
	assert.Subset(t, slices.Collect(maps.Keys(agreements)), open(t).PlannedActions(), "add the action to agreements")
	inMemory(t)
	t.Run("stopped", func(t *testing.T) {
		trials, talks := allTrials(false)
		for _, one := range trials {
			t.Run(one.name(), func(t *testing.T) {
				f := twoWorkspaces(t, slices.DeleteFunc(slices.Clone(talks), func(c talk) bool { return c.ID != one.id && c.Owner != one.id })...)
				f.AssumeDSH(false)
				one.run(f, func(id string) {
					if one.action == "rename" {
						f.appendEvent(id, `"type":"turn/start","data":{"turn":2}`)
					} else {
						f.promptUncached(id)
					}
					// A Keeper that saw the log grow would wait for that DSH.
					f.AssumeDSH(false)
				})
			})
		}
	})
	t.Run("bridged DSH", func(t *testing.T) {
		trials, talks := allTrials(true)
		shared := twoWorkspaces(t, talks...)
		// Each conversation is in the home only for its trial, which keeps every look at the home short.
		waiting := shared.home.Join("waiting")
		require.NoError(t, os.Rename(shared.home.Sessions(), waiting))
		dsh := shared.startBridgedDSH()
		for _, one := range trials {
			t.Run(one.name(), func(t *testing.T) {
				f := *shared
				f.t = t
				for _, id := range []string{one.id, one.id + "-sub"} {
					folders, _ := filepath.Glob(filepath.Join(waiting, "*", id))
					for _, folder := range folders {
						require.NoError(t, fsx.Direct.Move(folder, f.home.Sessions()+strings.TrimPrefix(folder, waiting)))
					}
				}
				one.run(&f, func(id string) { dsh.Say(id, "Meanwhile") })
				require.NoError(t, errors.Join(os.RemoveAll(f.home.Sessions()), os.RemoveAll(f.home.Keeper("bin"))))
			})
		}
	})
}

func (t *trial) name() string { return t.action + "/" + t.moment + "/" + t.activity }

func (t *trial) run(f *fixture, prompt func(id string)) {
	other, err := keeper.OpenFor(f.User, f.home)
	require.NoError(f.t, err)
	other.AssumeDSH(true)
	t.fixture, t.other, t.prompt, t.file = f, other, prompt, filepath.Join(*f.row(t.id).Cwd, t.id+".txt")
	if t.inHome != "" {
		t.file = f.home.Join(t.inHome)
	}
	request := t.request(f, t.id)
	ctx, cancel := context.WithCancel(f.t.Context())
	defer cancel()

	var whole string
	if t.moment == halfWay {
		whole = t.state()
	}
	acted := false
	items := t.change(ctx, request, func() {
		if acted {
			return
		}
		acted = true
		for activity := range strings.FieldsSeq(t.activity) {
			t.act(activity, cancel)
		}
		if t.moment != halfWay {
			whole = t.state()
		}
	})

	require.True(f.t, acted)
	isDone := slices.ContainsFunc(items, func(item change.Result) bool { return item.Status == "done" })
	if t.isStoppedBy(t.activity) {
		assert.Equal(f.t, whole, t.state(), "it is left whole")
		for _, item := range items {
			assert.Equal(f.t, "skipped", item.Status, item.Why)
			assert.NotNil(f.t, item.Why)
		}
	} else {
		assert.True(f.t, isDone, outcomesOf(items))
		assert.NotEqual(f.t, whole, t.state())
	}
	if strings.Contains(t.activity, "edit") {
		assert.Equal(f.t, editedText, f.read(t.file))
	}
	assert.Empty(f.t, f.queue().Items)
	assert.Zero(f.t, f.queue().Interrupted)
}

// change makes the change, and calls act from the trial's moment on.
func (t *trial) change(ctx context.Context, request asked, act func()) []change.Result {
	var keys []string
	for _, item := range t.preview(request).Items {
		require.Equal(t.t, "planned", item.Status, item.Why)
		keys = append(keys, item.Key)
	}
	queued := t.moment == whileQueued || t.moment != afterPreview && t.activity == "cancel" && !t.atOnce
	reportsBefore := 0
	if queued {
		plan, err := t.other.Confirm(ctx, request.typed(t.other), keys, nil)
		require.NoError(t.t, err)
		require.Equal(t.t, "queued", plan.Items[0].Status, plan.Items[0].Why)
		reportsBefore = 1
	}
	switch t.moment {
	case afterPreview, whileQueued:
		act()
	case asItBegins:
		defer t.faults.Intercept(func(_, path string) error {
			// A run of auto-archive has no journal, and begins with its history.
			if path == t.home.Keeper("journal.json") || path == t.home.Keeper("history.json") && t.activity == "cancel" {
				act()
			}
			return nil
		})()
	}
	// An item is reported once it has begun, and before the registry changes.
	progress := func(int, int) {
		if reportsBefore--; reportsBefore < 0 {
			act()
		}
	}
	if queued {
		items, err := t.RunQueue(ctx, progress)
		require.NoError(t.t, err)
		return items
	}
	plan, err := t.Confirm(ctx, request, keys, progress)
	if ctx.Err() == nil {
		require.NoError(t.t, err)
		require.NotEmpty(t.t, plan.Items)
	}
	return plan.Items
}

func (t *trial) act(activity string, cancel func()) {
	ctx, ids := t.t.Context(), []string{t.id}
	var marked []change.Result
	var err error
	switch activity {
	case "prompt":
		t.prompt(t.id)
	case "edit":
		t.write(t.file, editedText)
	case "snapshot":
		t.write(filepath.Join(t.dir(t.id), "history-file", "blobs", "new"), "old bytes")
	case "star":
		marked, err = t.other.Marks.Set(ctx, "favorite", ids)
	case "lock":
		marked, err = t.other.Marks.Set(ctx, "lock", ids)
	case "cancel":
		if waiting := t.queue().Items; len(waiting) > 0 {
			marked, err = t.other.CancelQueued(ctx, []string{waiting[0].Item})
		} else {
			cancel()
		}
	}
	require.NoError(t.t, err)
	for _, result := range outcomesOf(marked) {
		want := "done"
		if t.action == "delete" && t.moment == halfWay && activity != "cancel" {
			want = "skipped: mark-late"
		}
		assert.Equal(t.t, want, result)
	}
}

// state is all that any of the actions changes about the conversation.
func (t *trial) state() string {
	rows, err := t.Conversations.List(t.t.Context(), conversations.Filter{All: true, IDs: []string{t.id, t.id + "-sub"}})
	require.NoError(t.t, err)
	text, _ := os.ReadFile(t.file)
	facts := []any{string(text), fsx.Exists(t.inStore("objects", digestOf(t.id)))}
	for _, row := range rows {
		facts = append(facts, fsx.Exists(filepath.Join(filepath.Dir(row.Log), fullerCopy)))
		if facts = append(facts, row.Log, row.Archived, row.Workspace != nil, row.Problem != nil); t.action == "rewind" {
			facts = append(facts, strings.Contains(t.lines(row.ID), rules.MarkerText))
		}
		if t.action == "rename" {
			facts = append(facts, strings.Contains(t.lines(row.ID), "Renamed"))
		}
		if folder := filepath.Join(filepath.Dir(row.Log), "history-file"); fsx.Exists(folder) {
			facts = append(facts, dshtest.Checksums(t.t, folder))
		}
	}
	for _, entry := range t.entries() {
		if entry.ID != nil && strings.TrimSuffix(*entry.ID, "-sub") == t.id {
			facts = append(facts, entry.Entry)
		}
	}
	return fmt.Sprintln(facts...)
}
