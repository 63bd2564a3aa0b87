package handover

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/wording"
)

func TestAChainOfHandoversKeepsEveryRequirementOnce(t *testing.T) {
	log := newLog(t)
	var requirements []string
	for turn := 1; turn <= 40; turn++ {
		requirements = append(requirements, fmt.Sprintf("<%d> %s end", turn, strings.Repeat("word ", 200)))
		log.Turn(requirements[turn-1]).Reply("", "OUTDATED").End("completed")
	}
	brief, err := briefOf(t, log, "Importer", wording.English)
	require.NoError(t, err)

	for round, language := range []string{wording.Chinese, wording.English, wording.English} {
		above, below, next := fmt.Sprint("Typed above ", round), fmt.Sprint("Typed below ", round), fmt.Sprint("Asked next ", round)
		requirements = append(requirements, above, below, next)
		edited := strings.ReplaceAll(above+"\n"+brief.Text+below, "\n", []string{"\n", "\r\n"}[round%2])
		brief, err = briefOf(t, newLog(t).Turn(edited).End("completed").Turn(next).Reply("", "Latest").End("completed"), "Importer", language)
		require.NoError(t, err)
		for _, requirement := range requirements {
			require.Equal(t, 1, strings.Count(brief.Text, requirement), "round %d: %.20s", round, requirement)
		}
		assert.NotContains(t, brief.Text, "OUTDATED")
		assert.NotContains(t, brief.Text, "> >")
		assert.Equal(t, 4, strings.Count(brief.Text, "\n## "), "earlier, asked, progress and resume")
	}
}

func TestWhatTheNewConversationDidNotOutdateIsHandedOn(t *testing.T) {
	edit := func(path string) object { return object{"file_path": path, "old_string": "a", "new_string": "b"} }
	log := newLog(t).Turn("Write an importer").Call("edit", edit("a.go"), "", false).Call("edit", edit("b.go"), "", false)
	log.Event("todo/write", object{"todos": []object{{"content": "Parse", "status": "completed"}, {"content": "Test", "status": "in_progress"}}})
	first, err := briefOf(t, log.Reply("", "It parses.\n\nMostly.").End("completed"), "Importer", wording.Chinese)
	require.NoError(t, err)

	second, err := briefOf(t, newLog(t).Turn(first.Text).Call("edit", edit("a.go"), "", false).End("error"), "", wording.English)
	require.NoError(t, err)
	assert.Equal(t, "New chat - Importer", second.Title)
	_, sections, _ := strings.Cut(strings.ReplaceAll(second.Text, "> \n", ">\n"), "\n\n## ")
	assert.Equal(t, `What I asked for in earlier conversations

第 1 轮
> Write an importer

## To-do list

- [x] Parse
- [ ] Test (in progress)

## Recent progress

第 1 轮
> It parses.
>
> Mostly.

## Files changed

- /project/b.go
- /project/a.go

## Where to resume

The last turn did not finish. Check how far it got, then complete my last request.

Continue with: Test
`, sections)
}

func TestAVeryLongPromptIsNotCopied(t *testing.T) {
	entry := transcript.Entry{Kind: transcript.KindPrompt, Text: strings.Repeat("a line\r\n", 1<<20), Attachments: []transcript.Attachment{{Name: "a.png"}}}
	var past history
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, past.add(entry))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(len(entry.Text)/2))
	assert.Equal(t, shorten(entry.Text+"\n[a.png]", endRequirementBytes), past.requirements[0].text)
}

func TestOnlyTheFilesThatABriefMayListAreLookedInto(t *testing.T) {
	var files []transcript.File
	for i := range 5000 {
		files = append(files, transcript.File{Path: fmt.Sprintf("/%04d", i)})
	}
	asked := 0
	left := stillChanged(slices.Clone(files), func(paths []string) map[string]bool {
		asFound := map[string]bool{}
		for _, path := range paths {
			asFound[path] = path >= "/4900"
		}
		asked += len(paths)
		return asFound
	})
	assert.Equal(t, files[:4900], left)
	assert.Equal(t, 6*maxListed, asked)
}
