package keeper_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/logscript"
)

type script = logscript.Script

// usedBy02 is the evidence that DSH 0.2 uses a home.
var usedBy02 = talk{ID: "current", Format: 4}

// rescript replaces a conversation's events.
func (f *fixture) rescript(id string, write func(*script)) {
	row := f.row(id)
	header := f.linesOf(row.Log)[0]
	s := logscript.NewScript(f.t, int(gjson.Get(header, "version").Int()))
	s.Lines[0] = header
	write(s)
	s.WriteIn(filepath.Dir(row.Log), true)
	f.reopen()
}

func (f *fixture) verdictOn(id string) rules.Verdict {
	f.t.Helper()
	require.NoError(f.t, f.Refresh(f.t.Context()))
	verdict, err := rules.Read(f.t.Context(), f.row(id).Log, nil)
	require.NoError(f.t, err)
	return verdict
}

func (f *fixture) quickDamage() []catalog.Finding {
	return slices.DeleteFunc(f.findings(), func(finding catalog.Finding) bool { return finding.Kind != "damaged" })
}

// breachesIn gives the rule behind each finding's first cause.
func breachesIn(findings []catalog.Finding) map[string]string {
	found := map[string]string{}
	for _, finding := range findings {
		if found[*finding.ID] = finding.Why.Code; finding.Why.Cause != nil {
			found[*finding.ID] = finding.Why.Cause.Code
		}
	}
	return found
}

// rewoundByFirstRelease has a crashed turn that Keeper 1.0.0 closed and took back.
func rewoundByFirstRelease(s *script) {
	first := len(s.Turns("one").Nodes)
	s.Begin().Say("two").Reply("call").NotStarted("call", "DSH stopped before this tool call began.").EndStep().EndTurn()
	marker := logscript.Input("rewind-1", s.Source("plugin:rewind", "rewind"))
	s.Replace("user/message", marker, s.Nodes[first], s.Nodes[len(s.Nodes)-1])
}

func TestARewindClosesACallThatNeverBeganAsDSH02Demands(t *testing.T) {
	t.Parallel()
	for format := range 5 {
		f := open(t, talk{ID: "a", Format: format}, usedBy02)
		f.rescript("a", func(s *script) { s.Turns("one").Begin().Say("two").Reply("started", "waiting").Call("started") })
		f.do(asked{Action: "rewind", IDs: []string{"a"}, Rewind: &rewind.Options{Turn: 2}})
		assert.Contains(t, f.lines("a"), "The tool call was interrupted before the Harness recorded it as started.")
		assert.Empty(t, f.verdictOn("a"), format)
		assert.Empty(t, f.damage(), format)
	}
}

func TestTheQuickCheckPointsToTheFirstReleasesClosersAndARepairMendsThem(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "old"}, talk{ID: "new", Format: 4}, talk{ID: "continued"}, talk{ID: "sound"})
	f.rescript("old", rewoundByFirstRelease)
	f.rescript("new", rewoundByFirstRelease)
	// DSH 0.1 goes on with such a log, so that only Keeper's own log says where to look.
	f.rescript("continued", func(s *script) { s.Turns("zero") })
	f.startLog()
	f.do(asked{Action: "rewind", IDs: []string{"continued"}, Rewind: &rewind.Options{Turn: 1}})
	f.rescript("continued", func(s *script) { rewoundByFirstRelease(s); s.Turns("three") })
	lines := f.linesOf(f.row("continued").Log)
	f.write(f.row("continued").Log, framed(lines[:1], lines[1:len(lines)-5], lines[len(lines)-5:]))
	f.reopen()

	assert.Equal(t, map[string]string{"old": "rule-closer", "new": "rule-closer", "continued": "rule-closer"}, breachesIn(f.quickDamage()))
	for _, finding := range f.quickDamage() {
		assert.Nil(t, finding.Loses)
	}
	assert.Len(t, f.do(repair()).Items, 3)
	for _, id := range []string{"old", "new", "continued"} {
		assert.Empty(t, f.verdictOn(id), id)
		f.expect(rewindTo(id, 2), outcomes{id: map[bool]string{false: "skipped: rewind-already", true: "done"}[id == "continued"]})
	}
	assert.Empty(t, f.damage())
}

func TestMigrationRulesApplyOnlyWhereDSH02IsUsed(t *testing.T) {
	t.Parallel()
	faults := map[string]func(*script){
		"descriptor": func(s *script) {
			s.Event("subagent/descriptor", `{"version":2,"mode":"one-shot","provider":"spawn"}`).Turns("one")
		},
		"plugin":     func(s *script) { s.Turns("one").Event("acme/note", `{}`).Set("ignorable", true).Turns("two") },
		"reused":     func(s *script) { s.Turns("one", "two").Turn--; s.Turns("three") },
		"unanswered": func(s *script) { s.Begin().Say("one").Reply("call").Call("call").EndStep().EndTurn().Turns("two") },
	}
	openWith := func(talks ...talk) *fixture {
		for id := range faults {
			talks = append(talks, talk{ID: id})
		}
		f := open(t, talks...)
		for id, write := range faults {
			f.rescript(id, write)
		}
		return f
	}
	assert.Empty(t, openWith().damage())

	f := openWith(usedBy02)
	assert.Equal(t, map[string]string{
		"descriptor": "rule-descriptor", "plugin": "rule-unknown-type", "reused": "rule-turn", "unanswered": "rule-unanswered",
	}, breachesIn(f.damage()))
	f.expect(rewindTo("reused", 1), outcomes{"reused": "skipped: rewind-log-refused"})
	assert.Len(t, f.do(repair()).Items, len(faults))
	for id := range faults {
		assert.Empty(t, f.verdictOn(id), id)
		assert.Contains(t, f.promptsIn(id), "one")
	}
	assert.Empty(t, f.damage())
}

func TestTheForgesSnapshotIsFoundAfterARepairHasRenumberedItsTurn(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, usedBy02)
	path := filepath.Join(*f.row("a").Cwd, "data.txt")
	arguments := fmt.Sprintf(`{"file_path":%q,"content":"new"}`, path)
	var record string
	f.rescript("a", func(s *script) {
		s.Turns("one").Turn--
		s.Begin().Say("two").Reply("w").Set("data.message.content.1.name", "write").Set("data.message.content.1.arguments", arguments)
		s.Call("w").Set("data.name", "write").Set("data.arguments", arguments)
		record = fmt.Sprintf(`{"seq":%d,"turn":1,"time":%d,"tool":"write","path":%q,"blob":"%x"}`, s.Last(), s.Now, path, sha256.Sum256([]byte("old")))
		s.Append("tool/result", s.Outcome("w", "<path>"+path+"</path>\n<content>\nUpdated file\n</content>", false)).EndStep().EndTurn()
	})
	f.write(path, "new")
	f.write(filepath.Join(f.dir("a"), "history-file", "manifest.jsonl"), record+"\n")
	f.write(filepath.Join(f.dir("a"), "history-file", "blobs", gjson.Get(record, "blob").Str), "old")
	f.do(repair())
	f.do(rewindTo("a", 2))
	assert.Equal(t, "old", f.read(path))
}

func TestAnUnknownTypeInTheCurrentFormatIsNoDamageAndStopsNoRepair(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "sound", Format: 4}, talk{ID: "faulty", Format: 4})
	const later = `"type":"future/thing"`
	f.rescript("sound", func(s *script) { s.Turns("one").Event("future/thing", `{"a":1}`).Turns("two") })
	f.rescript("faulty", func(s *script) { s.Turns("one").Event("future/thing", `{"a":1}`).Turn--; s.Turns("two") })
	assert.Equal(t, map[string]string{"faulty": "rule-turn"}, breachesIn(f.damage()))

	before := f.read(f.row("sound").Log)
	plan := f.apply(repair("sound", "faulty"))
	assert.Equal(t, outcomes{"sound": "skipped: repair-nothing", "faulty": "done: mend-set"}, outcomesOf(plan.Items))
	assert.Equal(t, before, f.read(f.row("sound").Log))
	assert.Contains(t, f.lines("faulty"), later)
	assert.NotContains(t, f.lines("faulty"), "ignorable")
	assert.Empty(t, f.damage())
}

func TestWhatARepairLosesAgreesWithItsSteps(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "stray", Format: 4}, talk{ID: "nameless"})
	f.rescript("stray", func(s *script) { s.Begin().Say("one").Reply().Result("nobody").EndStep().EndTurn().Turns("two") })
	f.rescript("nameless", func(s *script) { s.Begin().Say("one").Say("injected").Without("data.id").End() })
	losses := map[string]string{}
	for _, finding := range f.damage() {
		if losses[*finding.ID] = ""; finding.Loses != nil {
			losses[*finding.ID] = finding.Loses.Code + " " + finding.Loses.Values["count"]
			assert.Nil(t, finding.Loses.Cause)
		}
	}
	assert.Equal(t, map[string]string{"stray": "repair-loses-results 1", "nameless": ""}, losses)

	f.do(repair())
	assert.Regexp(t, `"type":"plugin:keeper/set-aside".*"nobody".*"ignorable":true`, f.lines("stray"))
	assert.Equal(t, []string{"one", "two"}, f.promptsIn("stray"))
	assert.Equal(t, []string{"one", "injected"}, f.promptsIn("nameless"))
	assert.Empty(t, f.damage())
}

func TestABreachThatNoRepairEndsIsReportedAndNeverCalledDone(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.rescript("a", func(s *script) { s.Begin().Say("one").Without("data.content").End() })
	before, found := f.dshFiles(), f.damage()
	require.Equal(t, map[string]string{"a": "rule-message"}, breachesIn(found))
	assert.Equal(t, "manual", found[0].Advice)
	f.expect(repair("a"), outcomes{"a": "skipped: clean-manual"})
	f.expect(rewindTo("a", 1), outcomes{"a": "skipped: rewind-log-refused"})
	assert.Equal(t, before, f.dshFiles())
}

func TestARebuiltHeaderKeepsWhatAForkAndASubagentCameFrom(t *testing.T) {
	t.Parallel()
	for name, cached := range map[string]bool{"with the cache": true, "from the logs alone": false} {
		t.Run(name, func(t *testing.T) {
			f, headers := openHome(t, dshtest.CopyShared(t, "homes/dsh-0.1.0-rc.8/home")), map[string]string{}
			logs, _ := filepath.Glob(f.home.Join("sessions", "*", "*", "session.jsonl.zstd"))
			for _, log := range logs {
				if lines := f.linesOf(log); gjson.Get(lines[0], "parentSession").Exists() {
					headers[log] = lines[0]
					f.write(log, framed(lines[1:]))
				}
			}
			require.Len(t, headers, 2)
			if !cached {
				require.NoError(t, os.Remove(f.home.CacheFile()))
			}
			f.reopen()
			assert.Len(t, f.do(repair()).Items, 2)
			const kept = "[id,cwd,parentSession,seedLength,origin,delegationDepth,agentPreset]"
			for log, header := range headers {
				assert.Equal(t, gjson.Get(header, kept).Raw, gjson.Get(f.linesOf(log)[0], kept).Raw)
			}
			assert.Empty(t, f.damage())
		})
	}
}

func TestAnImportRepairsWhatItsNewHomeWouldRefuseOrElseRefusesIt(t *testing.T) {
	t.Parallel()
	source := open(t, talk{ID: "reused"}, talk{ID: "closer", Format: 4}, talk{ID: "lossy"}, talk{ID: "hopeless"})
	source.rescript("reused", func(s *script) { s.Turns("one", "two").Turn--; s.Turns("three") })
	source.rescript("closer", rewoundByFirstRelease)
	source.rescript("lossy", func(s *script) { s.Turns("one").Event("acme/note", `{}`).Set("ignorable", true) })
	source.rescript("hopeless", func(s *script) { s.Begin().Say("one").Without("data.content").End() })

	older := open(t, talk{ID: "here"})
	older.expect(importOf(source.export("reused", "lossy")), outcomes{"reused": "done: import-into", "lossy": "done: import-into"})
	assert.Equal(t, source.lines("reused"), older.lines("reused"))

	upgraded := open(t, usedBy02)
	const repaired = "done: import-repaired"
	plan := upgraded.expect(importOf(source.export()), outcomes{"reused": repaired, "closer": repaired, "lossy": repaired, "hopeless": "failed: arrival-refused"})
	for _, item := range plan.Items {
		assert.Equal(t, item.ID == "lossy", item.Why.Cause.Code == "repair-loses-events", item.ID)
	}
	assert.Equal(t, []string{"one", "two", "three"}, upgraded.promptsIn("reused"))
	assert.Equal(t, []string{"closer", "current", "lossy", "reused"}, upgraded.all())
	assert.Empty(t, upgraded.damage())
}

func TestAMoveNeitherAddsABreachNorIsStoppedByAnOldOne(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Format: 4})
	f.rescript("a", func(s *script) { s.Turns("one", "two").Turn--; s.Turns("three") })
	before := f.verdictOn("a")
	require.NotEmpty(t, before)
	f.do(moveTo(f.folder("other"), "a"))
	assert.Equal(t, before, f.verdictOn("a"))
}
