package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/capability/rename"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

func renamed(id, title string) asked { return asked{Action: "rename", IDs: []string{id}, Title: title} }

func (f *fixture) lastEvent(id string) gjson.Result {
	lines := f.linesOf(f.row(id).Log)
	return gjson.Parse(lines[len(lines)-1])
}

// appendEvent adds an event that keeps DSH's rules, as a rename needs.
func (f *fixture) appendEvent(id, fields string) {
	line := fmt.Sprintf(`{%s,"seq":%d,"time":%d}`, fields, f.lastEvent(id).Get("seq").Int()+1, time.Now().UnixMilli())
	f.write(f.row(id).Log, f.read(f.row(id).Log)+framed([]string{line}))
}

// giveTitle adds a title as DSH does: the user's, or with another source one of its own.
func (f *fixture) giveTitle(id, title, source string) {
	cited := "[]"
	for _, line := range f.linesOf(f.row(id).Log) {
		if source != "user" && gjson.Get(line, "type").Str == "user/message" {
			cited = gjson.Get(line, "[seq]").Raw
		}
	}
	f.appendEvent(id, fmt.Sprintf(`"type":"session/title","data":{"title":%q,"messageSeqs":%s,"source":{"kind":%q}}`, title, cited, source))
}

// seed makes a log of format 0 a fork's.
func (f *fixture) seed(id string) {
	lines := f.linesOf(f.row(id).Log)
	header, err := sjson.Set(lines[0], "seedLength", len(lines)-1)
	require.NoError(f.t, err)
	f.write(f.row(id).Log, framed([]string{header})+framed(lines[1:]))
}

func (f *fixture) setIn(file, path string, value any) {
	text, err := sjson.Set(f.read(file), path, value)
	require.NoError(f.t, err)
	f.write(file, text)
}

// oddTitles are typed into both DSH and Keeper.
var oddTitles = []string{
	" two\t\tspaces\u00a0and\u3000a\r\nline ", "\x1b[31mred\x1b[0m \x1b]0;window\x07kept \x1b]open to the end", "a\u200bb\u202ec\ufeffd\x00e\u0085f\vg\x1bMh",
	strings.Repeat("销", 27), strings.Repeat("a", 78) + "😀", strings.Repeat("a", 79) + " b", "👩\u200d💻 e\u0301 <b>&\"\\ \u2028x",
}

func TestDSHTakesARenameAsItsOwnStoppedQueuedOrBridged(t *testing.T) {
	t.Parallel()
	talks := []talk{{ID: "a"}, {ID: "uncached", Uncached: true}, {ID: "crashed", Open: true}, {ID: "blank", Blank: true}, {ID: "cold", Archived: true}}
	talks = append(talks, talk{ID: "stale"}, talk{ID: "fork", ForkOf: "a"})
	for i := range oddTitles {
		talks = append(talks, talk{ID: fmt.Sprint("odd", i)})
	}
	f := open(t, talks...)
	f.seed("fork")
	f.setIn(f.home.CacheFile(), "tables.sessions.stale.identity.cwd", f.user)
	f.reopen()
	f.AssumeDSH(false)
	whileStopped := []string{"a", "uncached", "crashed", "blank", "stale", "fork"}
	for _, id := range whileStopped {
		f.do(renamed(id, "改名 "+id))
	}
	for i, title := range oddTitles {
		f.do(renamed(fmt.Sprint("odd", i), title))
	}
	written, activeAt := f.lastEvent("a"), *f.row("a").LastActivityAt
	f.reopen()

	dsh := f.startDSH()
	f.agreesWith(dsh)
	for _, id := range whileStopped {
		assert.Equal(t, "改名 "+id, listedBy(dsh, id).Title, "before DSH has opened it")
		history := dsh.History(id)
		assert.Equal(t, "改名 "+id, history[len(history)-1].Data["title"])
	}
	for i, title := range oddTitles {
		var own struct{ Title string }
		dsh.Call("session.rename", map[string]string{"sessionId": "uncached", "title": title}, &own)
		assert.Equal(t, own.Title, listedBy(dsh, fmt.Sprint("odd", i)).Title)
	}
	dsh.Say("blank", "A first prompt, which would give it a title")
	assert.Equal(t, "改名 blank", listedBy(dsh, "blank").Title)
	dsh.Say("crashed", "Go on")

	f.expect(renamed("a", "Queued"), outcomes{"a": waitsForDSH})
	f.expect(renamed("crashed", "Overtaken"), outcomes{"crashed": waitsForDSH})
	dsh.Call("session.rename", map[string]string{"sessionId": "crashed", "title": "Given in DSH"}, nil)
	dsh.Await("DSH to save it", func() bool { return *f.row("crashed").Title == "Given in DSH" })
	f.connectTo(dsh)
	assert.Equal(t, outcomes{"a": "done", "crashed": "skipped: lapsed-renamed"}, f.runQueue())
	assert.Equal(t, "Queued", listedBy(dsh, "a").Title)

	f.do(renamed("a", "改名 a"))
	own := f.lastEvent("a")
	assert.JSONEq(t, own.Get("[type,data]").Raw, written.Get("[type,data]").Raw)
	assert.Equal(t, own.Get("@keys").Raw, written.Get("@keys").Raw)
	assert.Equal(t, activeAt, *f.row("a").LastActivityAt)
	f.do(renamed("cold", "Archived and cold"))

	reply, release := dshtest.Hang(dshtest.Text("Done."))
	dsh.Model().Next(reply)
	dsh.Prompt("uncached", "Take your time")
	dsh.Await("Keeper to see the turn", func() bool { return f.row("uncached").Running })
	f.do(renamed("uncached", "During a turn"))
	assert.True(t, f.row("uncached").Running)
	assert.Equal(t, "During a turn", listedBy(dsh, "uncached").Title)
	release()
	dsh.WaitIdle("uncached")
	assert.Contains(t, f.lines("uncached"), "Done.")

	dsh.Kill()
	cached := gjson.Get(f.read(f.home.CacheFile()), "tables.sessions")
	assert.Equal(t, `["改名 a","Archived and cold"]`, cached.Get("[a.rows.title.val,cold.rows.title.val]").Raw, "a kill loses no title")
}

func TestARenameKeepsTheRulesOfEveryFormatAndIsNoActivity(t *testing.T) {
	t.Parallel()
	for _, plain := range []bool{false, true} {
		var talks []talk
		for format := range 5 {
			talks = append(talks, talk{ID: fmt.Sprint("v", format), Format: format, Plain: plain, Turns: 2},
				talk{ID: fmt.Sprint("open", format), Format: format, Plain: plain, Open: true, Uncached: true})
		}
		f := openSpec(t, sample.Spec{Conversations: talks, CacheFolder: true})
		for _, c := range talks {
			before := f.row(c.ID)
			old := f.read(before.Log)
			verdict, err := rules.Read(t.Context(), before.Log, nil)
			require.NoError(t, err)
			plan := f.do(renamed(c.ID, "Named"))

			now, err := rules.Read(t.Context(), before.Log, nil)
			require.NoError(t, err)
			assert.Empty(t, now.Since(verdict), c.ID)
			assert.True(t, strings.HasPrefix(f.read(before.Log), old), c.ID)
			assert.JSONEq(t, fmt.Sprintf(`{"ver":1,"seq":%s,"val":"Named"}`, f.lastEvent(c.ID).Get("seq").Raw),
				gjson.Get(f.read(f.home.Join("storages/session_projcache/sessions", c.ID+".json")), "record.rows.title").Raw, c.ID)
			after := f.row(c.ID)
			assert.Equal(t, []any{"Named", before.LastActivityAt, before.IdleSince}, []any{*after.Title, after.LastActivityAt, after.IdleSince}, c.ID)

			// Keeper's own write must not pass for that of a hidden DSH, or this would be queued.
			f.do(undoing(plan.Undo))
			assert.Equal(t, before.Title, f.row(c.ID).Title)
		}
	}
}

func TestARenameLeavesARecordThatTheSecondGenerationTakesForTheLogs(t *testing.T) {
	t.Parallel()
	talks := []talk{{ID: "stale", Format: 4}, {ID: "broken", Format: 4}, {ID: "fork", ForkOf: "stale"}, {ID: "uncached", ForkOf: "stale", Uncached: true}, {ID: "read"}}
	f := openSpec(t, sample.Spec{Conversations: talks, CacheFolder: true})
	record := func(id string) string { return filepath.Join(f.home.CacheFolder(), id+".json") }
	f.seed("fork")
	f.seed("uncached")
	f.setIn(record("stale"), "record.identity.createdAt", 1)
	f.write(record("broken"), f.read(record("broken"))[:40])
	// DSH 0.2 has read this log of format 0, and converted it in memory.
	f.setIn(record("read"), "record.identity.formatVersion", 4)
	f.reopen()
	f.AssumeDSH(false)
	for _, c := range talks {
		f.do(renamed(c.ID, "Named"))
		row, stored := f.row(c.ID), gjson.Get(f.read(record(c.ID)), "record")
		assert.Equal(t, []any{"Named", *row.CreatedAt, *row.Cwd, c.ForkOf != "", c.ID == "fork" || c.ID == "read"}, []any{
			stored.Get("rows.title.val").Str, stored.Get("identity.createdAt").Int(), stored.Get("identity.cwd").Str,
			stored.Get("identity.isSeeded").Bool(), stored.Get("rows.sessionListMetadata").Exists(),
		}, c.ID)
	}
}

func TestARenameWritesOnlyToTheCurrentGeneration(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	older, current := f.convert("a")
	before := f.read(older)
	f.reopen()
	f.AssumeDSH(false)
	f.do(renamed("a", "Named"))
	assert.Equal(t, []string{before, current, "Named"}, []string{f.read(older), f.row("a").Log, f.lastEvent("a").Get("data.title").Str})
}

func TestUndoTakesBackOnlyItsOwnTitle(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "done"}, talk{ID: "late"}, talk{ID: "waiting"}, talk{ID: "twice"}, talk{ID: "automatic"})
	f.AssumeDSH(false)
	undo := map[string]asked{}
	for _, id := range []string{"done", "late"} {
		undo[id] = undoing(f.do(renamed(id, "Ours")).Undo)
	}
	f.AssumeDSH(true)
	for _, id := range []string{"waiting", "twice", "twice", "automatic"} {
		undo[id] = undoing(f.apply(renamed(id, fmt.Sprint("Ours ", len(undo)))).Undo)
	}
	for _, id := range []string{"done", "waiting", "twice"} {
		f.giveTitle(id, "Given in DSH", "user")
	}
	f.giveTitle("automatic", "Made by DSH", "fallback")
	for id, want := range map[string]string{
		"done": "skipped: lapsed-renamed", "twice": "skipped: lapsed-renamed", "waiting": "done: unqueued", "automatic": "done: unqueued", "late": waitsForDSH,
	} {
		f.expect(undo[id], outcomes{id: want})
	}
	f.reopen()
	f.AssumeDSH(false)
	assert.Equal(t, outcomes{"late": "done", "twice": "skipped: lapsed-renamed"}, f.runQueue())
	for id, title := range map[string]string{"done": "Given in DSH", "waiting": "Given in DSH", "twice": "Given in DSH", "automatic": "Made by DSH", "late": "About late"} {
		assert.Equal(t, title, *f.row(id).Title)
	}
}

func TestEventsOfAnotherDSHAreNoDamageAndStayThroughEveryJourney(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Format: 4, Uncached: true})
	f.appendEvent("a", `"type":"agent/retry","data":{"turn":1,"step":1,"inputId":"i","source":{"kind":"retry"}}`)
	f.appendEvent("a", `"type":"session/title-from-input","data":{"title":"From input","inputRefs":[],"source":{"kind":"fallback"}}`)
	events := f.linesOf(f.row("a").Log)[1:]
	f.reopen()
	f.AssumeDSH(false)
	assert.Equal(t, "From input", *f.row("a").Title)
	assert.Empty(t, f.damage())

	f.do(renamed("a", "Named"))
	zip, backup := f.export("a"), f.backUp().Backup
	for _, back := range []asked{importOf(zip), f.fromBackup(backup, "a")} {
		f.do(forGood("a"))
		f.do(back)
		assert.Equal(t, events, f.linesOf(f.row("a").Log)[1:1+len(events)])
		assert.Equal(t, "Named", *f.row("a").Title)
	}
}

func TestARenameSaysWhatItCutsOrRefuses(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: "Old"}, talk{ID: "sub", Owner: "a"}, talk{ID: "torn"}, talk{ID: "gap"}, talk{ID: "untitled", Unprompted: true}, talk{ID: "held", Format: 4})
	f.write(f.row("torn").Log, f.read(f.row("torn").Log)+framed([]string{"{}"})[:9])
	f.write(f.row("gap").Log, f.read(f.row("gap").Log)+framed([]string{`{"type":"plan/mode","seq":999,"time":1,"data":{"active":true}}`}))
	f.reopen()
	f.AssumeDSH(false)
	files := f.dshFiles()
	for title, code := range map[string]string{"\u200b \x1b[0m\n": "rename-empty", "\xff": "label-not-text"} {
		request := renamed("a", "").typed(f.Service)
		request.(*rename.Request).Title = title
		_, err := f.Service.Apply(t.Context(), request, nil)
		assert.ErrorIs(t, err, wording.Kind(code))
	}
	for id, want := range map[string]string{
		"sub": "skipped: rename-subagent", "absent": "skipped: not-found", "torn": "skipped: rewind-torn", "gap": "skipped: rewind-log-refused", "a": "skipped: rename-same",
	} {
		assert.Nil(t, f.expect(renamed(id, " Old "), outcomes{id: want}).Undo)
	}
	long := f.preview(renamed("a", strings.Repeat("数", 30))).Items[0]
	assert.Equal(t, []string{"rename-cut", strings.Repeat("数", 26)}, []string{long.Why.Code, *long.Title})
	assert.Equal(t, files, f.dshFiles())

	assert.Nil(t, f.do(renamed("untitled", "First")).Undo, "DSH cannot take a title away")
	dshtest.HoldLease(t, f.dir("held"))
	assert.Equal(t, "queued", f.apply(renamed("held", "Later")).Items[0].Status)
}

func TestOnlyTheLastQueuedRenameCountsAndUndoStepsBack(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: "Old"})
	f.AssumeDSH(true)
	waiting := func() (all []string) {
		for _, item := range f.queue().Items {
			all = append(all, item.Action+" "+*item.Title)
		}
		return all
	}
	first := f.apply(renamed("a", "First"))
	f.apply(archive("a"))
	second := f.apply(renamed("a", "Second"))
	assert.Equal(t, []string{"archive Old", "rename Second"}, waiting())
	f.apply(undoing(second.Undo))
	assert.Equal(t, []string{"archive Old", "rename First"}, waiting())
	f.expect(undoing(first.Undo), outcomes{"a": "done: unqueued"})
	assert.Equal(t, []string{"archive Old"}, waiting())

	f.apply(renamed("a", "Third"))
	f.AssumeDSH(false)
	assert.Equal(t, outcomes{"a": "done"}, f.runQueue())
	assert.Equal(t, []any{"Third", true}, []any{*f.row("a").Title, f.row("a").Archived})
}

// renameHalfWay leaves the title in the log, and not in the cache.
func (f *fixture) renameHalfWay(id, title string) {
	defer f.faults.Intercept(func(_, path string) error {
		if path == f.home.CacheFile() {
			return os.ErrPermission
		}
		return nil
	})()
	f.expect(renamed(id, title), outcomes{id: "failed: unfinished"})
}

func TestRecoveryKeepsATitleThatWasGivenAfterTheCrash(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.AssumeDSH(false)
	f.renameHalfWay("a", "Interrupted")
	f.giveTitle("a", "Later", "user")
	assert.Empty(t, f.runQueue())
	assert.Equal(t, "Later", *f.row("a").Title)
	assert.NotContains(t, f.read(f.home.CacheFile()), "Interrupted")
	assert.Zero(t, f.queue().Interrupted)
}

func TestTheSecondGenerationRenamesWithNoHold(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "cold", Format: 4}, talk{ID: "busy", Format: 4}, talk{ID: "unknown", Format: 4})
	dsh := f.startSecondGeneration("cold", "busy")
	dsh.Do(`[await dsh.resume('busy'), dsh.resident.get('busy').status = 'running', dsh.steps.length = 0]`)
	// DSH 0.2 has the lease of all that it has open.
	dshtest.HoldLease(t, f.dir("busy"))
	files := f.logs()
	for _, id := range []string{"cold", "busy"} {
		f.do(renamed(id, " New\ttitle "))
		assert.JSONEq(t, fmt.Sprintf(`["rename {\"sessionId\":\"%[1]s\",\"title\":\"New title\"}","flush %[1]s"]`, id), dsh.Do(`dsh.steps.splice(0)`))
		assert.Equal(t, `"live"`, dsh.Do(`dsh.cache.get(%q)`, id))
	}
	f.expect(renamed("unknown", "New"), outcomes{"unknown": "failed: bridge-refused"})
	dsh.Do(`void (dsh.services.sessions.flush = () => Promise.reject(new Error('disk full')))`)
	f.expect(renamed("cold", "Unsaved"), outcomes{"cold": "queued: queued"})
	assert.Equal(t, files, f.logs())
}
