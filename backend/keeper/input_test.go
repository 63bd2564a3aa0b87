package keeper_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/capability/search"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/logscript"
)

// happen appends a frame of events, each a type and its data, to a log alone. The cache is written later, but about
// something else.
func (f *fixture) happen(id string, ago time.Duration, events ...[2]string) {
	f.t.Helper()
	log, at := f.row(id).Log, time.Now().Add(-ago)
	fold, _, err := surface.Read(f.t.Context(), log)
	require.NoError(f.t, err)
	var lines []byte
	for i, event := range events {
		lines = fmt.Appendf(lines, `{"type":%q,"seq":%d,"time":%d,"data":%s}`+"\n", event[0], fold.NextSeq()+i, at.UnixMilli(), event[1])
	}
	if strings.HasSuffix(log, ".zstd") {
		lines = sessionlog.AppendFrame(nil, lines)
	}
	f.write(log, f.read(log)+string(lines))
	require.NoError(f.t, os.Chtimes(log, at, at))
	for _, cache := range []string{f.home.CacheFile(), filepath.Join(f.home.CacheFolder(), id+".json")} {
		_ = os.Chtimes(cache, time.Now(), time.Now())
	}
	f.reopen()
}

func messageFrom(source, text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf(`{"id":"new","role":"user","content":[{"type":"text","text":%s}],"source":%s}`, quoted, source)
}

func askingForATurn(message string) [2]string {
	return [2]string{"agent/inbox/spliced", `{"target":"next-turn","start":0,"inserted":[` + message + `]}`}
}

// inputs each bring the words of their name.
var inputs = map[string]struct {
	source, text, heading string
	endsIdleness          bool
}{
	"chat":     {source: `{"kind":"im","form":"relay"}`, heading: "Message from im", endsIdleness: true},
	"invented": {source: `{"kind":"telegram"}`, heading: "Message from telegram", endsIdleness: true},
	"plugin":   {source: `{"kind":"plugin","plugin":"feishu"}`, heading: "Message from feishu", endsIdleness: true},
	"answer": {
		source: `{"kind":"user-question-reply"}`, text: `{"answers":[{"id":"q","selected":[],"custom":"answer words"}]}`,
		heading: "You", endsIdleness: true,
	},
	"goal": {
		source: `{"kind":"goal"}`, text: "<goal_round>\nObjective: \"goal words\"\n</goal_round>",
		heading: "Automatic prompt (goal)", endsIdleness: true,
	},
	"schedule": {source: `{"kind":"plugin","plugin":"schedule"}`, heading: "Automatic prompt (schedule)"},
	"webhook":  {source: `{"kind":"webhook","form":"notice"}`, heading: "Automatic prompt (webhook)"},
}

func (f *fixture) turnOf(id, input string, turn int, ago time.Duration) {
	message := messageFrom(inputs[input].source, cmp.Or(inputs[input].text, input+" words"))
	f.happen(id, ago, askingForATurn(message))
	// One pass of the index ends between the message's queueing and its turn.
	f.find("words")
	f.happen(id, ago, [2]string{"turn/start", fmt.Sprintf(`{"turn":%d}`, turn)}, [2]string{"user/message", message},
		[2]string{"turn/end", fmt.Sprintf(`{"turn":%d,"reason":{"kind":"completed"}}`, turn)})
}

func TestInputFromAnywhereIsKeptFoundAndWrittenOut(t *testing.T) {
	t.Parallel()
	for name, input := range inputs {
		t.Run(name, func(t *testing.T) {
			f := open(t, talk{ID: "a", Folder: "scratch", Blank: true, Uncached: true})
			require.Equal(t, map[string]string{"a": "ungrouped: delete"}, f.advice())
			f.turnOf("a", name, 1, 2*day)
			f.turnOf("a", name, 2, 2*day)
			assert.NotEqual(t, "ungrouped: delete", f.advice()["a"])
			assert.Equal(t, []string{"a"}, f.foundIDs(search.Request{Text: name + " words"}))

			reading, err := f.Viewer.Read(t.Context(), "a", nil)
			require.NoError(t, err)
			assert.Contains(t, reading.Outline().Turns[0].Prompt, name+" words")
			markdown, _, err := reading.Markdown(t.Context(), viewer.Style{Language: "en"})
			require.NoError(t, err)
			assert.Contains(t, markdown, "### "+input.heading+"\n")
			assert.Equal(t, 2, strings.Count(markdown, name+" words"))
			brief, err := f.brief(reading, "en")
			require.NoError(t, err)
			_, requests, _ := strings.Cut(brief.Text, "\n## ")
			times := map[bool]int{true: 1, false: 2}[strings.HasPrefix(input.heading, "Automatic")]
			assert.Equal(t, times, strings.Count(requests, name+" words"), "a repeated automatic prompt is told once")
		})
	}
}

func TestAWaitingPromptOrAnyTurnMeansNotEmpty(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "waiting", Folder: "scratch", Blank: true, Uncached: true}, talk{ID: "turn", Folder: "scratch", Unprompted: true})
	f.happen("waiting", day, askingForATurn(messageFrom(`{"kind":"webhook"}`, "Deploy")))
	assert.Equal(t, map[string]string{"waiting": "ungrouped: manual", "turn": "ungrouped: manual"}, f.advice())
}

func TestHumanInputAndAGoalEndIdlenessThoughTheCacheMissesThem(t *testing.T) {
	t.Parallel()
	for name, input := range inputs {
		for _, cacheFolder := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", cacheFolder), func(t *testing.T) {
				f := openSpec(t, sample.Spec{CacheFolder: cacheFolder, Conversations: []talk{{ID: "a"}, {ID: "sub", Owner: "a"}}})
				f.turnOf("a", name, 2, 2*day)
				idle, outcome := 30*day, "done"
				if input.endsIdleness {
					idle, outcome = 2*day, "skipped: not-idle"
				}
				for _, id := range []string{"a", "sub"} {
					assert.WithinDuration(t, time.Now().Add(-idle), time.UnixMilli(*f.row(id).IdleSince), time.Hour, id)
				}
				f.expect(asked{Action: "archive", IDs: []string{"a"}, IdleMs: (14 * day).Milliseconds()}, outcomes{"a": outcome})
			})
		}
	}
}

func TestAGuardSeesInputThatAListPassesOver(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{CacheFolder: true, Conversations: []talk{{ID: "a", Idle: 2*day + 20*time.Minute}}})
	f.turnOf("a", "chat", 2, 2*day-20*time.Minute)
	f.expect(asked{Action: "archive", IDs: []string{"a"}, IdleMs: (2 * day).Milliseconds()}, outcomes{"a": "skipped: not-idle"})
}

func TestAQueuedDeleteLapsesOnInputFromAnywhere(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "chat"}, talk{ID: "webhook"}, talk{ID: "untouched"})
	stop := f.fakeHost()
	f.apply(remove(f.all()...))
	time.Sleep(2 * time.Millisecond)
	f.turnOf("chat", "chat", 2, 0)
	f.turnOf("webhook", "webhook", 2, 0)
	stop()
	assert.Equal(t, outcomes{"chat": "skipped: lapsed-prompt", "webhook": "skipped: lapsed-prompt", "untouched": "done"}, f.runQueue())
}

func TestAGoalInARealDSHIsFoundAndEndsIdleness(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "session-a"})
	dsh := f.startDSH()
	dsh.Model().Next(dshtest.Failure("The model is away."))
	dsh.Command("session-a", `/goal Port the "ledger" module`)
	dsh.Await("the goal's first round", func() bool { return len(dsh.Model().Requests()) > 0 })
	dsh.Stop()
	f.reopen()
	assert.WithinDuration(t, time.Now(), time.UnixMilli(*f.row("session-a").IdleSince), time.Hour)
	assert.Equal(t, []string{`session-a 2 Port the «"ledger"» module`}, f.find(`"ledger"`))
}

func TestAForkWithoutAParentIsAForkAndNoOlderThanItself(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Format: 4, ForkOf: "gone", Uncached: true, Plain: true})
	header, events, _ := strings.Cut(f.read(f.row("a").Log), "\n")
	var fields logscript.Object
	require.NoError(t, json.Unmarshal([]byte(header), &fields))
	delete(fields, "parentSession")
	fields["createdAt"] = time.Now().UnixMilli()
	line, _ := json.Marshal(fields)
	f.write(f.row("a").Log, string(line)+"\n"+events)
	f.reopen()
	assert.True(t, f.row("a").Fork)
	assert.Empty(t, f.ids(conversations.Filter{IdleMs: day.Milliseconds()}))
}

func TestATitleThatTheSharedCacheMissedIsListed(t *testing.T) {
	t.Parallel()
	for _, plain := range []bool{false, true} {
		f := open(t, talk{ID: "a", Plain: plain, Turns: 9, ReplyBytes: 3000})
		f.happen("a", 30*day, [2]string{"session/title", `{"title":"Given last"}`})
		f.happen("a", 30*day, [2]string{"plugin:x/noise", fmt.Sprintf(`{"noise":"%x"}`, f.read(f.row("a").Log)[:2000])})
		assert.Equal(t, "Given last", *f.row("a").Title)
	}
}

func TestATitleGivenJustBeforeARealDSHQuitsIsListed(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "session-a"}, talk{ID: "session-b"})
	dsh := f.startDSH()
	dsh.Call("session.rename", logscript.Object{"sessionId": "session-a", "title": "Given last"}, nil)
	dsh.Await("the title to reach the log", func() bool {
		summary, _ := sessionlog.Summarize(t.Context(), f.row("session-a").Log, sessionlog.Summary{})
		return summary.Title == "Given last"
	})
	dsh.Say("session-b", "The end of this turn writes the cache")
	dsh.Stop()
	f.reopen()
	assert.Equal(t, "Given last", *f.row("session-a").Title)
}

func TestADamagedRowKeepsTheTitleOfTheCache(t *testing.T) {
	t.Parallel()
	for _, cacheFolder := range []bool{false, true} {
		f := openSpec(t, sample.Spec{CacheFolder: cacheFolder, Conversations: []talk{{ID: "emptied"}, {ID: "garbled"}}})
		emptied, garbled := f.row("emptied").Log, f.row("garbled").Log
		f.write(emptied, "")
		f.write(garbled, "XXXX"+f.read(garbled)[4:])
		for _, id := range []string{"emptied", "garbled"} {
			assert.NotNil(t, f.row(id).Problem)
			assert.Equal(t, new("About "+id), f.row(id).Title)
		}
	}
}

func TestEveryKindOfScheduleRowGuards(t *testing.T) {
	t.Parallel()
	reserved := func(task string) string { return fmt.Sprintf("session-schedule-%x", sha256.Sum256([]byte(task))) }
	const stopped, paused = "skipped: scheduled", "skipped: scheduled-paused"
	want := outcomes{
		"old": stopped, "statusless": stopped, "once": stopped, "pending": stopped, "both": stopped, reserved("u"): stopped,
		reserved("v"): stopped, "paused": paused, "former": "done", "ended": "done", "inactive": "done", reserved("n"): "done",
	}
	spec := sample.Spec{Files: map[string]string{"storages/schedule.json": `{"unit":{"version":2},"tables":{"tasks":{
		"a":{"status":"active","sessionId":"old","record":{"prompt":"No title"}},
		"b":{"target":{"kind":"session","sessionId":"statusless"},"sessionId":"former"},
		"c":{"target":{"kind":"new_once","sessionId":"once"},"sessionId":7},
		"d":{"target":{"kind":"new"},"pendingDelivery":{"targetSessionId":"pending"},"record":{"id":"n"}},
		"e":{"record":{"id":"u"}}, "f":{"target":{"kind":"new_once"},"record":{"id":"v"}},
		"g":{"sessionId":"both"}, "h":{"status":"paused","sessionId":"both"}, "i":{"status":"paused","sessionId":"paused"},
		"j":{"status":"ended","sessionId":"ended"}, "k":{"status":"inactive","sessionId":"inactive"}}}}`}}
	for id := range want {
		spec.Conversations = append(spec.Conversations, talk{ID: id})
	}
	f := openSpec(t, spec)
	f.expect(remove(f.all()...), want)
	f.expect(archive("old", "paused"), outcomes{"old": stopped, "paused": "done"})
}

func TestDeepJSONInsideAStringOrTheCacheCrashesNothing(t *testing.T) {
	t.Parallel()
	deep := strings.Repeat("[", 8_000_000)
	f := openSpec(t, sample.Spec{CacheFolder: true, Conversations: []talk{{ID: "a"}}})
	f.happen("a", 0, [2]string{"tool/call", `{"callId":"c","name":"write","arguments":"` + deep + `"}`},
		[2]string{"user/message", messageFrom(`{"kind":"user-question-reply"}`, deep)})
	f.write(filepath.Join(f.home.CacheFolder(), "a.json"), deep)
	f.write(f.home.CacheFile(), `{"tables":{"sessions":{"a":`+deep)
	assert.Equal(t, "About a", *f.row("a").Title)
	assert.Equal(t, []string{"a"}, f.foundIDs(search.Request{Text: "write", Tools: true}))
	reading, err := f.Viewer.Read(t.Context(), "a", nil)
	require.NoError(t, err)
	_, err = reading.Page(t.Context(), 0, 50)
	require.NoError(t, err)
	f.do(remove("a"))
	f.do(restore("a"))
}
