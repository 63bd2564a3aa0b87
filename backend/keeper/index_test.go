package keeper_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/search"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

func (f *fixture) indexFiles() []string {
	files, err := filepath.Glob(f.home.Keeper("index", "*"))
	require.NoError(f.t, err)
	return files
}

func (f *fixture) indexHolds(text string) bool {
	for _, path := range f.indexFiles() {
		// Serve may replace a file meanwhile.
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			return true
		}
	}
	return false
}

// garble damages a log's second frame, and keeps its size and time. Only a reading of that frame can tell.
func (f *fixture) garble(id string) {
	log := filepath.Join(f.home.SessionFolder(f.folder("project"), id), "session.v4.jsonl.zstd")
	text, written := f.read(log), fsx.StampOf(log).Time()
	magic := text[:4]
	f.write(log, magic+strings.Replace(text[4:], magic, "torn", 1))
	require.NoError(f.t, os.Chtimes(log, written, written))
}

// damageMetToFind searches as a new process, and gives the problems that it met in the logs.
func (f *fixture) damageMetToFind(text string, want ...string) []string {
	f.t.Helper()
	f.reopen()
	require.Equal(f.t, want, f.foundIDs(search.Request{Text: text}))
	return reasonCodes(f.search(search.Request{Text: text}).Coverage.Problems)
}

func TestAnIndexOfAnEarlierVersionIsRebuilt(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	require.NotEmpty(t, f.find("invented"))
	files, err := filepath.Glob(f.home.Keeper("index", "*"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	current := f.read(files[0])
	_, rest, _ := strings.Cut(current, "\n")
	// That version passed over all input but that of DSH's own box.
	f.write(files[0], "dsh-keeper-index-3\n"+rest)
	f.reopen()
	require.NotEmpty(t, f.find("invented"))
	assert.Equal(t, current, f.read(files[0]))
	assert.NotContains(t, current, "dsh-keeper-index-3")
}

func TestTheIndexReadsOnlyNewFrames(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "other", ReplyBytes: 50_000})
	log := f.script("a").Turn("first").Reply("", strings.Repeat("long ", 10_000)).End("completed")
	f.all()
	assert.Empty(t, f.indexFiles(), "a list stores nothing")

	f.reopen()
	f.Catalog.OnReading(func(done, total int) {
		if done == total {
			f.garble("a")
		}
	})
	found := f.search(search.Request{Text: "first"})
	assert.Len(t, found.Hits, 1)
	assert.Empty(t, found.Coverage.Problems, "one pass gives both the title and the text")
	assert.Empty(t, f.damageMetToFind("first", "a"))
	log.Turn("second").End("completed")
	assert.Empty(t, f.damageMetToFind("first second", "a"))
	assert.Equal(t, []string{"a 2 «second»"}, f.find("second"))

	require.NoError(t, os.RemoveAll(f.home.Keeper("index")))
	assert.Equal(t, []string{"index-log-damaged"}, f.damageMetToFind("second", "a"), "a reading from the start does meet the damage")
}

func TestAListTakesFromTheIndexWhatTheCacheLacks(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: "Remembered", Uncached: true, Plain: true})
	f.find("x")
	// Only reading the log could tell this change.
	log := f.row("a").Log
	info, err := os.Stat(log)
	require.NoError(t, err)
	f.write(log, strings.ReplaceAll(f.read(log), "Remembered", "Read again"))
	require.NoError(t, os.Chtimes(log, info.ModTime(), info.ModTime()))
	f.reopen()
	assert.Equal(t, "Remembered", *f.row("a").Title)
}

func TestAStoppedIndexGoesOnWithTheLogsThatAreLeft(t *testing.T) {
	t.Parallel()
	f, ids := open(t), strings.Split("abcdef", "")
	for _, id := range ids {
		f.script(id).Turn("hello from "+id).Reply(strings.Repeat("x", 3<<20), "").End("completed")
	}
	ctx, stop := context.WithCancel(t.Context())
	f.Catalog.OnReading(func(done, _ int) {
		if done > 0 {
			stop()
		}
	})
	_, err := f.Search.Find(ctx, search.Request{Text: "hello"})
	require.ErrorIs(t, err, context.Canceled)
	stored := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !f.indexHolds("hello from " + id) })
	require.NotEmpty(t, stored)
	for _, id := range stored {
		f.garble(id)
	}
	assert.Empty(t, f.damageMetToFind("hello", ids...))
}

func TestALogCutAnywhereEndsUpIndexedAsIfReadAtOnce(t *testing.T) {
	t.Parallel()
	f := openHome(t, dshtest.CopyShared(t, "homes/dsh-0.1.0-rc.8/home"))
	const id = "session-3d973da9-8e29-4ea2-a405-50e1a376e3ac"
	files := search.Request{Text: "garden-planner/ .md", Files: true}
	log, usage, hits := f.row(id).Log, f.usage("conversation").Groups, f.hits(files)
	require.Contains(t, f.foundIDs(files), id)
	whole := f.read(log)
	for size := 500; size < len(whole); size += len(whole) / 23 {
		f.write(log, whole[:size])
		f.find("x")
	}
	f.write(log, whole)
	assert.Equal(t, usage, f.usage("conversation").Groups)
	assert.Equal(t, hits, f.hits(files))
}

func TestADeletedOrDamagedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Turns: 3})
	hits, total := f.find("carry on"), f.usage("day").Total
	require.Len(t, hits, 1)
	path := f.indexFiles()[0]
	sound := f.read(path)
	damaged := []string{"", sound[:len(sound)/2], sound[:len(sound)-1], strings.Repeat("\x00", len(sound))}
	for at := 0; at < len(sound); at += 11 {
		damaged = append(damaged, sound[:at]+string([]byte{sound[at] ^ 0x41})+sound[at+1:])
	}
	for _, data := range damaged {
		f.write(path, data)
		require.Equal(t, hits, f.find("carry on"))
		require.Equal(t, total, f.usage("day").Total)
		require.Equal(t, sound, f.read(path))
	}
	require.NoError(t, os.RemoveAll(f.home.Keeper("index")))
	assert.Equal(t, total, f.usage("day").Total)
	assert.Equal(t, sound, f.read(path))

	require.NoError(t, os.RemoveAll(f.home.Keeper("index")))
	f.write(f.home.Keeper("index"), "a file in the folder's place")
	assert.Empty(t, f.damageMetToFind("carry on", "a"), "an index that cannot be stored still answers")
}

func TestTheIndexNoticesMovedRepairedAndMigratedLogs(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Turns: 2, Creates: []string{"plan.md"}})
	total := f.usage("day").Total
	f.do(withFiles(moveTo(f.folder("other"), "a")))
	assert.Equal(t, []string{"a"}, f.foundIDs(search.Request{Text: filepath.Join(f.folder("other"), "plan.md"), Files: true}))

	log := f.row("a").Log
	lines := f.linesOf(log)
	f.write(log, f.read(log)+"this is no frame")
	found := f.search(search.Request{Text: "carry on"})
	assert.Len(t, found.Hits, 1)
	require.Len(t, found.Coverage.Problems, 1)
	assert.Equal(t, "index-log-damaged", found.Coverage.Problems[0].Code)

	f.write(log, framed(lines))
	f.damageMetToFind("carry on", "a")
	f.do(repair("a"))
	assert.Empty(t, f.search(search.Request{Text: "carry on"}).Coverage.Problems)
	assert.Equal(t, total, f.usage("day").Total)

	header := strings.Replace(lines[0], `"version":0`, `"version":4,"isSeeded":false`, 1)
	var events []string
	for _, line := range lines[1:] {
		events = append(events, strings.ReplaceAll(line, "carry on", "migrate"))
	}
	f.write(filepath.Join(filepath.Dir(log), "session.v4.jsonl.zstd"), framed([]string{header}, events))
	assert.Len(t, f.find("migrate"), 1)
	assert.Equal(t, total, f.usage("day").Total, "the older generation does not count again")
	assert.False(t, f.indexHolds("carry on"))
	assert.Len(t, f.indexFiles(), 1)
}

func TestNothingOfADeletedConversationStaysInTheIndex(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: "secret plan"}, talk{ID: "sub", Owner: "a", Title: "secret task"}, talk{ID: "b", Title: "public"})
	require.Len(t, f.find("secret"), 2)
	require.True(t, f.indexHolds("secret"))
	f.reopen()
	f.do(remove("a"))
	assert.False(t, f.indexHolds("secret"))
	assert.True(t, f.indexHolds("public"))
	f.do(restore("a"))
	assert.Len(t, f.find("secret"), 2)

	// As after a delete that was interrupted.
	require.NoError(t, os.RemoveAll(f.dir("b")))
	f.do(archive("a"))
	assert.False(t, f.indexHolds("public"))
}

func TestServeKeepsTheIndexCurrentUnasked(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: "early"})
	holds := func(text string, want bool) {
		require.Eventually(t, func() bool { return f.indexHolds(text) == want }, waitLimit, 10*time.Millisecond, text)
	}
	f.serve()("the start", ofKind(keeper.EventChanged))
	holds("early", true)
	f.script("b").Turn("later").End("completed")
	holds("later", true)
	require.NoError(t, os.RemoveAll(f.dir("a")))
	holds("early", false)
}
