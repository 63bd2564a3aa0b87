package transcript

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/logscript"
	"dsh-keeper/backend/internal/wording"
)

type object = logscript.Object

func newLog(t testing.TB, name string) *logscript.Log {
	return logscript.New(t, filepath.Join(t.TempDir(), name), "talk", "/project")
}

func update(t testing.TB, conversation *Transcript, source Source) *Transcript {
	require.NoError(t, conversation.Update(t.Context(), source, func(int64, int64) {}))
	return conversation
}

func open(t testing.TB, path string) *Transcript { return update(t, &Transcript{}, Source{Log: path}) }

func entriesOf(t *testing.T, conversation *Transcript) (all []Entry) {
	for len(all) < conversation.Outline().Entries {
		page, err := conversation.Page(t.Context(), len(all), 7)
		require.NoError(t, err)
		all = append(all, page...)
	}
	return all
}

// sketch gives a line for each entry.
func sketch(t *testing.T, conversation *Transcript) (lines []string) {
	for _, e := range entriesOf(t, conversation) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(e.Turn, e.Kind, e.Name, e.Summary, e.Text, e.Outcome, e.Visibility)), " "))
	}
	return lines
}

func TestEntriesFollowAGrowingLog(t *testing.T) {
	for _, name := range []string{"session.v4.jsonl", "session.v4.jsonl.zstd"} {
		log := newLog(t, name).Turn("Fix it").User("runtime-context", "Injected").Reply("Hmm", "Looking").Flush()
		conversation := open(t, log.Path)
		assert.Equal(t, []string{"1 turn", "1 prompt Fix it", "1 context runtime-context", "1 reply Looking", "1 end"}, sketch(t, conversation))

		log.Call("bash", object{"command": "ls"}, "a.txt", true).User("user", "Stop").End("aborted")
		log.Turn("Again").Reply("", "Done").End("completed").Rewind(2)
		want := []string{
			"1 turn", "1 prompt Fix it", "1 context runtime-context", "1 reply Looking", "1 call bash ls failed", "1 prompt Stop", "1 end aborted",
			"2 turn rewound", "2 prompt Again rewound", "2 reply Done rewound", "2 end completed rewound",
		}
		assert.Equal(t, want, sketch(t, update(t, conversation, Source{Log: log.Path})))
		assert.Equal(t, want, sketch(t, open(t, log.Path)))
		assert.Equal(t, Outline{Entries: 11, Queued: []Queued{}, Turns: []Heading{
			{Turn: 1, Prompt: "Fix it", Outcome: "aborted", Later: []LaterPrompt{{First: 5, Prompt: "Stop"}}},
			{Turn: 2, First: 7, Prompt: "Again", Outcome: "completed", Visibility: "rewound"},
		}}, conversation.Outline())

		call, err := conversation.Whole(t.Context(), 4)
		require.NoError(t, err)
		assert.Equal(t, []string{"ls", "a.txt"}, []string{call.Code, call.Result})
	}
}

func TestAnUpdateReadsOnlyWhatWasAppendedUnlessTheLogWasRewritten(t *testing.T) {
	log := newLog(t, "session.v4.jsonl.zstd").Turn("One").End("completed")
	conversation, size := open(t, log.Path), fsx.StampOf(log.Path).Size
	log.Turn("Two").End("completed")
	var offsets []int64
	require.NoError(t, conversation.Update(t.Context(), Source{Log: log.Path}, func(done, _ int64) { offsets = append(offsets, done) }))
	assert.Equal(t, []int64{size, fsx.StampOf(log.Path).Size}, offsets)

	require.NoError(t, os.Rename(newLog(t, "session.v4.jsonl.zstd").Turn("Other").End("error").Path, log.Path))
	assert.Equal(t, []string{"1 turn", "1 prompt Other", "1 end error"}, sketch(t, update(t, conversation, Source{Log: log.Path})))
}

func TestEveryCutOfALogReadsAndThenCatchesUp(t *testing.T) {
	whole := newLog(t, "session.v4.jsonl.zstd").Turn("One").Reply("", strings.Repeat("long ", 60_000)).End("completed").Turn("Two").End("completed")
	data, err := os.ReadFile(whole.Path)
	require.NoError(t, err)
	want := sketch(t, open(t, whole.Path))
	for cut := 0; cut < len(data); cut += 13 {
		require.NoError(t, os.WriteFile(whole.Path, data[:cut], 0o600))
		conversation := open(t, whole.Path)
		entriesOf(t, conversation)
		require.NoError(t, os.WriteFile(whole.Path, data, 0o600))
		require.Equal(t, want, sketch(t, update(t, conversation, Source{Log: whole.Path})), cut)
		require.Nil(t, conversation.Outline().Why, cut)
	}
}

func TestTurnsAfterADamagedFrameAreStillRead(t *testing.T) {
	log := newLog(t, "session.v4.jsonl.zstd").Turn("One").End("completed")
	damageAt := fsx.StampOf(log.Path).Size + 20
	log.Turn("Two").End("completed").Turn("Three").End("completed")
	data, err := os.ReadFile(log.Path)
	require.NoError(t, err)
	data[damageAt] ^= 0xFF
	require.NoError(t, os.WriteFile(log.Path, data, 0o600))

	conversation := open(t, log.Path)
	assert.Equal(t, "log-damaged", conversation.Outline().Why.Code)
	assert.Subset(t, sketch(t, conversation), []string{"1 prompt One", "3 prompt Three"})
	assert.NotRegexp(t, "[a-z]", strings.ReplaceAll(conversation.Outline().Why.In(wording.Chinese), log.Path, ""))
}

func TestAFlawIsNamedInTheReadersLanguage(t *testing.T) {
	for line, cause := range map[string]string{
		`not JSON`:                       "rule-syntax",
		`{"type":"turn/start"}`:          "rule-numbering",
		`{"type":"turn/start","seq":0}`:  "rule-numbering",
		`{"type":"turn/start","seq":99}`: "rule-numbering",
	} {
		log := newLog(t, "session.v4.jsonl").Turn("One").End("completed")
		data, err := os.ReadFile(log.Path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(log.Path, append(data, line+"\n"...), 0o600))

		why := open(t, log.Path).Outline().Why
		require.NotNil(t, why.Cause, line)
		assert.Equal(t, []string{"viewer-flawed", cause}, []string{why.Code, why.Cause.Code}, line)
	}
}

func TestAPlainLogSavedByAnEditorReadsTheSame(t *testing.T) {
	log := newLog(t, "session.v4.jsonl").Turn("One").Call("edit", object{"file_path": "a", "old_string": "x", "new_string": "y"}, "", false).End("completed")
	want := entriesOf(t, open(t, log.Path))
	data, err := os.ReadFile(log.Path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(log.Path, append([]byte("\uFEFF"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...), 0o600))
	assert.Equal(t, want, entriesOf(t, open(t, log.Path)))
}

func TestAPageClipsLongTextAndSplitsNoCharacter(t *testing.T) {
	long := strings.Repeat("数", 20_000)
	conversation := open(t, newLog(t, "session.v4.jsonl.zstd").Turn(long).End("completed").Path)
	prompt := entriesOf(t, conversation)[1]
	assert.True(t, prompt.Clipped)
	assert.Equal(t, strings.Repeat("数", pageTextBytes/3), prompt.Text)
	whole, err := conversation.Whole(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, long, whole.Text)
	_, err = conversation.Whole(t.Context(), 3)
	assert.Equal(t, "viewer-no-entry", wording.Of(err).Code)
}

func TestATurnsFilesIncludeItsSubagentsAndNoFailedCall(t *testing.T) {
	edit := func(path, old, text string) object {
		return object{"file_path": path, "old_string": old, "new_string": text}
	}
	log := newLog(t, "session.v4.jsonl.zstd").Turn("One").End("completed").Turn("Two")
	log.Call("edit", edit("a.txt", "one", "two"), "", false).Call("edit", edit("failed.txt", "x", "y"), "", true)
	helper := newLog(t, "session.v4.jsonl.zstd")
	helper.Now = log.Now
	subagent := Subagent{ID: "helper", Log: helper.Path, CreatedAt: log.Now, Direct: true}
	helper.Turn("Help").Call("edit", edit("a.txt", "two", "three"), "", false)
	helper.Call("str_replace_editor", object{"command": "create", "path": "/project/b.txt", "file_text": "new\n"}, "", false).End("completed")
	log.Now = helper.Now
	log.End("completed").Turn("Three").End("completed")

	conversation := update(t, &Transcript{}, Source{Log: log.Path, Subagents: []Subagent{subagent}})
	turns := conversation.Outline().Turns
	assert.Equal(t, []int{0, 2, 0}, []int{turns[0].Files, turns[1].Files, turns[2].Files})
	end := entriesOf(t, conversation)[turns[2].First-1]
	assert.Equal(t, []File{{"/project/a.txt", Changed}, {"/project/b.txt", Created}}, end.Files)
	assert.Equal(t, []string{"helper"}, end.Subagents)
	diff, err := conversation.Diff(t.Context(), end.Index, "/project/a.txt")
	require.NoError(t, err)
	assert.Equal(t, "@@\n-one\n+two\n@@\n-two\n+three\n", diff)
}

func TestEverySampleFormatReads(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(dshtest.Shared(t, "samples"), "v?", "*", "*.jsonl"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	changesFiles := "fs-edit persistent-tools apply-patch-update fs-escalation-approved fs-write-overwrite"
	for _, path := range paths {
		conversation, counts, files := open(t, path), map[string]int{}, 0
		for _, entry := range entriesOf(t, conversation) {
			counts[entry.Kind]++
			whole, err := conversation.Whole(t.Context(), entry.Index)
			require.NoError(t, err)
			switch entry.Kind {
			case KindPrompt:
				assert.NotContains(t, whole.Text, "<system-reminder>", path)
			case KindCall:
				assert.NotEmpty(t, whole.Result, path)
			case KindEnd:
				assert.Equal(t, "completed", entry.Outcome, path)
			}
			for _, file := range entry.Files {
				diff, err := conversation.Diff(t.Context(), entry.Index, file.Path)
				require.NoError(t, err)
				assert.Regexp(t, `(?m)^[+-]`, diff, path)
				files++
			}
		}
		assert.Positive(t, counts[KindPrompt]*counts[KindReply], path)
		assert.Equal(t, strings.Contains(changesFiles, filepath.Base(filepath.Dir(path))), files > 0, path)
	}
}

func TestClosingStopsAnOpenAndTheNextStartsAfresh(t *testing.T) {
	log := newLog(t, "session.v4.jsonl.zstd").Turn("One").End("completed").Turn("Two").End("completed")
	var cache Cache
	_, err := cache.Open(t.Context(), "talk", Source{Log: log.Path}, func(int64, int64) { cache.Close("talk") })
	require.ErrorIs(t, err, context.Canceled)
	conversation, err := cache.Open(t.Context(), "talk", Source{Log: log.Path}, func(int64, int64) {})
	require.NoError(t, err)
	assert.Len(t, conversation.Outline().Turns, 2)
}

func TestOnlyAnImageAmongTheAttachmentsIsGiven(t *testing.T) {
	home := layout.Home{Dir: t.TempDir()}
	image, drawing := strings.Repeat("a", 64), strings.Repeat("b", 64)
	require.NoError(t, fsx.Direct.WriteFile(home.Join("attachments", "v1", "objects", "aa", image), []byte("GIF89a")))
	require.NoError(t, fsx.Direct.WriteFile(home.Join("attachments", "v1", "objects", "bb", drawing), []byte("<svg/>")))
	url, err := Image(home, "sha256:"+image)
	require.NoError(t, err)
	assert.Equal(t, "data:image/gif;base64,R0lGODlh", url)
	for id, code := range map[string]string{
		"sha256:" + drawing: "viewer-image-unfit", "sha256:" + strings.Repeat("c", 64): "viewer-image-missing", "sha256:../objects/aa/" + image: "viewer-image-missing",
	} {
		_, err := Image(home, id)
		assert.Equal(t, code, wording.Of(err).Code)
	}
}
