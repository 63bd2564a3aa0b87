package handover

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/testkit/logscript"
	"dsh-keeper/backend/internal/wording"
)

type object = logscript.Object

func newLog(t *testing.T) *logscript.Log {
	return logscript.New(t, filepath.Join(t.TempDir(), "session.v4.jsonl"), "talk", "/project")
}

func briefOf(t *testing.T, log *logscript.Log, title, language string) (Brief, error) {
	var conversation transcript.Transcript
	require.NoError(t, conversation.Update(t.Context(), transcript.Source{Log: log.Path}, func(int64, int64) {}))
	return Write(t.Context(), &conversation, title, language, func([]string) map[string]bool { return nil })
}

func TestTheBriefHasWhatStandsAndNothingElse(t *testing.T) {
	todos := func(second string) object {
		return object{"todos": []object{{"content": "Parse", "status": "completed"}, {"content": second, "status": "in_progress"}}}
	}
	task := func(id, subject, status string) object {
		return object{"teamId": "team", "task": object{"id": id, "subject": subject, "status": status, "ownerName": "tester"}}
	}
	edit := func(path string) object {
		return object{"file_path": path, "old_string": "ARGUMENT", "new_string": "b"}
	}
	log := newLog(t)
	log.Turn("Write an importer\n## To-do list").User("runtime-context", "INJECTED").Event("todo/write", todos("OUTDATED"))
	log.Event("team/task", task("1", "Review", "pending")).Event("team/task", task("2", "DROPPED", "pending"))
	log.Reply("REASONING", "EARLY").Call("edit", edit("a.go"), "OUTPUT", false).User("user", "Keep the header")
	log.Event("todo/write", todos("Test")).Event("team/task", task("1", "Review", "completed")).Event("team/task", task("2", "DROPPED", "deleted"))
	log.Reply("", "It parses.").End("aborted")
	log.Turn("REWOUND").Event("todo/write", todos("REWOUND")).Call("edit", edit("REWOUND"), "", false).Reply("", "REWOUND").End("completed").Rewind(2)

	brief, err := briefOf(t, log, "Importer", wording.English)
	require.NoError(t, err)
	assert.Equal(t, Brief{Title: "New chat - Importer", Turns: 1, Text: brief.Text}, brief)
	_, sections, _ := strings.Cut(brief.Text, "\n\n## ")
	assert.Equal(t, `What I asked for, in order

Turn 1
> Write an importer
> ## To-do list

Turn 1
> Keep the header

## To-do list

- [x] Parse
- [ ] Test (in progress)

## Team tasks

- [x] Review (@tester)

## Recent progress

Turn 1
> It parses.

## Files changed

- /project/a.go

## Where to resume

The last turn did not finish. Check how far it got, then complete my last request.

Continue with: Test
`, sections)
}

func TestALongListIsThinnedInTheMiddleAndSaysByHowMuch(t *testing.T) {
	for _, count := range []int{40, 41, 60, 500} {
		log := newLog(t)
		for turn := 1; turn <= count; turn++ {
			log.Turn(fmt.Sprintf("<%d> %s end", turn, strings.Repeat("数", 4000))).End("completed")
		}
		brief, err := briefOf(t, log, "Long", wording.English)
		require.NoError(t, err)
		assert.True(t, utf8.ValidString(brief.Text))
		assert.Less(t, len(brief.Text), 70_000)
		next, kept := 1, []int{}
		for _, match := range regexp.MustCompile(`<(\d+)> .* end|Left out here: (\d+)`).FindAllStringSubmatch(brief.Text, -1) {
			if leftOut, err := strconv.Atoi(match[2]); err == nil {
				next += leftOut
				continue
			}
			require.Equal(t, strconv.Itoa(next), match[1])
			kept, next = append(kept, next), next+1
		}
		require.Len(t, kept, 40)
		assert.Equal(t, []int{10, count - 19, count}, []int{kept[9], kept[20], kept[39]})
	}
}

func TestTheTitleFitsDSHsLimitAndStacksNoPrefix(t *testing.T) {
	log := newLog(t).Turn("First\nwords").End("completed")
	for _, c := range []struct{ title, language, want string }{
		{strings.Repeat("数", 26), wording.Chinese, "新对话-" + strings.Repeat("数", 23)},
		{strings.Repeat("📊", 20), wording.English, "New chat - " + strings.Repeat("📊", 17)},
		{"新对话-Plan", wording.English, "New chat - Plan"},
		{"", wording.English, "New chat - First words"},
	} {
		brief, err := briefOf(t, log, c.title, c.language)
		require.NoError(t, err)
		assert.Equal(t, c.want, brief.Title)
	}
	_, err := briefOf(t, log.Rewind(1), "Plan", wording.English)
	assert.Equal(t, "handover-nothing", wording.Of(err).Code)
}
