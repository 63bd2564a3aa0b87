package keeper_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/capability/search"
	"dsh-keeper/backend/internal/testkit/logscript"
	"dsh-keeper/backend/internal/wording"
)

// script starts a further conversation in the first workspace's folder.
func (f *fixture) script(id string) *logscript.Log {
	cwd := f.folder("project")
	return logscript.New(f.t, filepath.Join(f.home.SessionFolder(cwd, id), "session.v4.jsonl.zstd"), id, cwd)
}

func (f *fixture) search(request search.Request) search.Result {
	f.t.Helper()
	found, err := f.Search.Find(f.t.Context(), request)
	require.NoError(f.t, err)
	return found
}

// hits gives each as its id, its turn if it has one, and its snippet with the matches in «».
func (f *fixture) hits(request search.Request) (hits []string) {
	f.t.Helper()
	for _, hit := range f.search(request).Hits {
		line := []string{hit.ID, " "}
		if hit.Turn != nil {
			line = append(line, fmt.Sprint(*hit.Turn, " "))
		}
		for _, part := range hit.SnippetParts {
			line = append(line, map[bool]string{false: part.Text, true: "«" + part.Text + "»"}[part.Match])
		}
		hits = append(hits, strings.Join(line, ""))
	}
	return hits
}

func (f *fixture) find(text string) []string {
	f.t.Helper()
	return f.hits(search.Request{Text: text})
}

func (f *fixture) foundIDs(request search.Request) (ids []string) {
	f.t.Helper()
	for _, hit := range f.search(request).Hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

func TestSearchTakesAnyLanguageAndCaseAndEverySignAsText(t *testing.T) {
	t.Parallel()
	f := open(t)
	log := f.script("a")
	for _, said := range []string{
		"请分析销售数据", "Größe der STRASSE", "ΟΔΟΣ Привет", "ＡＢＣ１ cafe\u0301", "call parse_user_id in src/App.tsx",
		`say "hi" OR 100% (x*`, "two\nlines \x1b[2J 🌱",
	} {
		log.Turn(said).Reply("pondering", "Noted.").End("completed")
	}
	log.User("runtime-context", "injected").Rewind(7)
	for text, want := range map[string]string{
		"销": "a 1 请分析«销»售数据", "数据　分析": "a 1 请«分析»销售«数据»", "GRÖSSE straße": "a 2 «Größe» der «STRASSE»",
		"οδος пРИВ": "a 3 «ΟΔΟΣ» «Прив»ет", "abc1 CAFÉ": "a 4 «ＡＢＣ１» «café»", "e_user_ C/app.": "a 5 call pars«e_user_»id in sr«c/App.»tsx",
		`"hi" OR`: `a 6 say «"hi"» «OR» 100% (x*`, "% (x*": `a 6 say "hi" OR 100«%» «(x*»`, "🌱": "a 7 two lines [2J «🌱»",
		"noted": "a 1 «Noted».",
	} {
		assert.Equal(t, []string{want}, f.find(text), text)
	}
	for _, text := range []string{"销数", "销售 absent", "say OR absent", `"say`, "s_y", "s.y", "s*", "数据noted", "pondering", "injected", "marker's"} {
		assert.Empty(t, f.find(text), text)
	}
	for text, code := range map[string]string{"": "search-empty", strings.Repeat("x", 2001): "search-too-long"} {
		_, err := f.Search.Find(t.Context(), search.Request{Text: text})
		assert.Equal(t, code, wording.Of(err).Code)
	}
}

func TestSearchRanksTitlesThenOneMessageThenTheRest(t *testing.T) {
	t.Parallel()
	f := open(t)
	padding := strings.Repeat("填充", 40_000)
	f.script("apart").Turn("red").End("completed").Turn("fox").End("completed")
	f.script("together").Turn("red").Reply("", padding).End("completed").Turn(padding + "red" + padding + "fox" + padding).End("completed")
	f.script("titled").Turn("hello").Event("session/title", logscript.Object{"title": "Red Fox"}).End("completed")

	hits := f.find("fox red")
	require.Len(t, hits, 3)
	assert.Equal(t, "titled «Red» «Fox»", hits[0])
	assert.Regexp(t, `^together 2 …[填充]{15}«red»[填充]{50} … [填充]{15}«fox»[填充]{50}…$`, hits[1])
	assert.Equal(t, "apart 1 «red»", hits[2])
	assert.True(t, f.search(search.Request{Text: "fox", Limit: 2}).More)
	assert.False(t, f.search(search.Request{Text: "fox", Limit: 3}).More)
}

func TestSearchFilters(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{Workspaces: []string{"project", "other"}, Conversations: []talk{
		{ID: "new", Idle: day}, {ID: "starred", Favorite: true, Idle: 10 * day}, {ID: "sub", Owner: "starred", Idle: 10 * day},
		{ID: "archived", Archived: true, Folder: "other"},
	}})
	ago := func(days int) int64 { return time.Now().AddDate(0, 0, -days).UnixMilli() }
	for want, request := range map[string]search.Request{
		"new starred archived sub": {}, "archived": {Workspace: "other"}, "new starred sub": {Workspace: "project"},
		"starred sub": {Favorites: true}, "new": {Since: ago(5)}, "starred archived sub": {Until: ago(5)}, "new starred": {Limit: 2},
	} {
		request.Text = "invented"
		assert.Equal(t, strings.Fields(want), f.foundIDs(request))
	}
	_, err := f.Search.Find(t.Context(), search.Request{Text: "x", Workspace: "nowhere"})
	assert.Equal(t, "workspace-not-found", wording.Of(err).Code)
}

func TestSearchLooksAtFilesAndToolsOnlyOnRequest(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "writer", Creates: []string{"harvest.csv"}})
	f.script("runner").Turn("begin").End("completed").Turn("go on").
		Call("bash", logscript.Object{"command": `grep "季度" C:\data`}, "Exit STATUS 3", true).End("completed")

	assert.Empty(t, f.find("harvest.csv"))
	assert.Equal(t, []string{"writer"}, f.foundIDs(search.Request{Text: "harvest.csv", Files: true}))
	assert.Empty(t, f.hits(search.Request{Text: "exit", Files: true}))
	for text, want := range map[string]string{
		`"季度" c:\data`: `runner 2 bash grep «"季度"» «C:\data»`, "exit": "runner 2 «Exit» STATUS 3", "begin exit status": "runner 2 «Exit» «STATUS» 3",
	} {
		assert.Equal(t, []string{want}, f.hits(search.Request{Text: text, Tools: true}))
	}
	assert.Empty(t, f.hits(search.Request{Text: "callId", Tools: true}), "the log's own JSON is not text")
}
