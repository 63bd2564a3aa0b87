package checkpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

type world struct {
	t    *testing.T
	home layout.Home
	Request
	turns int
}

func newWorld(t *testing.T, files ...string) *world {
	t.Parallel()
	dir := fsx.Resolve(t.TempDir())
	w := &world{t: t, home: layout.Home{Dir: filepath.Join(dir, "home")}}
	w.Root, w.Limits = filepath.Join(dir, "project"), Limits{FileBytes: 2 << 20, Files: 1000, Bytes: 1 << 30}
	require.NoError(t, os.Mkdir(w.home.Dir, 0o700))
	require.NoError(t, os.Mkdir(w.Root, 0o700))
	for _, name := range files {
		w.put(name, name)
	}
	return w
}

func (w *world) put(name, content string) {
	path := filepath.Join(w.Root, name)
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(w.t, os.WriteFile(path, []byte(content), 0o600))
}

func (w *world) take() Taken {
	w.t.Helper()
	taken, err := Take(w.t.Context(), w.home, w.Request)
	require.NoError(w.t, err)
	return taken
}

func (w *world) reader(store string) *Reader {
	reader, err := OpenReader(w.home, store)
	require.NoError(w.t, err)
	return reader
}

// kinds gives what a new checkpoint says of each path but the folders.
func (w *world) kinds() map[string]Kind {
	taken := w.take()
	changes, err := w.reader(taken.Store).Diff(Sum{}, taken.Checkpoint)
	require.NoError(w.t, err)
	kinds := map[string]Kind{}
	for _, change := range changes {
		if change.After.Kind != Folder {
			kinds[change.Path] = change.After.Kind
		}
	}
	return kinds
}

// turn does as the bridge does around a tool, this many days ago.
func (w *world) turn(conversation string, days int, work func()) Span {
	w.turns++
	path := filepath.Join(SpansDir(w.home), conversation, fmt.Sprint(w.turns, ".jsonl"))
	span := Span{Version: 1, ID: "s", Cwd: w.Root, From: time.Now().UnixMilli()}
	save := func() {
		line, _ := json.Marshal(span)
		// Cleaning removes a conversation's folder while it is empty.
		require.Eventually(w.t, func() bool { return w.home.Writer.WriteFile(path, line) == nil }, time.Minute, time.Millisecond)
	}
	save()
	span.Before = w.take().Checkpoint
	work()
	after := w.take()
	span.After, span.Store, span.Until = after.Checkpoint, after.Store, time.Now().UnixMilli()
	if save(); days > 0 {
		require.NoError(w.t, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -days)))
	}
	return span
}

func (w *world) clean(maxBytes int64) error {
	inventory, err := TakeInventory(w.home)
	if err != nil {
		return err
	}
	inventory.roundBytes = 150_000
	return inventory.Clean(context.Background(), Policy{
		Oldest: time.Now().AddDate(0, 0, -30), MaxBytes: maxBytes,
		IsProtected: func(id string) bool { return id == "starred" }, IsGone: func(id string) bool { return id == "gone" },
	})
}

// listed verifies every checkpoint that a record names, and gives the conversations that have some.
func (w *world) listed() (conversations []string) {
	w.t.Helper()
	spans, err := Spans(w.home, 0)
	require.NoError(w.t, err)
	all := namedBy(spans)
	for _, workspace := range Workspaces(w.home) {
		for _, one := range workspace.Checkpoints {
			all = append(all, stored{workspace.Store, one.Checkpoint})
		}
	}
	for _, one := range all {
		require.NoError(w.t, w.reader(one.store).verify(one.checkpoint))
	}
	for _, span := range spans {
		conversations = append(conversations, span.Conversation)
	}
	return conversations
}

func noise(seed byte) string {
	data := make([]byte, 100_000)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return string(data)
}

func TestIgnoredFoldersAreNotEnteredAndSmallIgnoredFilesAreKept(t *testing.T) {
	w := newWorld(t, "a.go", ".env", "node_modules/x/i.js", "build/out", ".git/config", "sub/.git/HEAD", "sub/logs/a", "sub/tmp/a")
	w.put("big.log", strings.Repeat("x", 1<<20+1))
	w.put("huge", strings.Repeat("x", 2<<20+1))
	want := map[string]Kind{
		"a.go": File, ".env": File, "big.log": File, "huge": Large, "node_modules": Excluded, "build": Excluded,
		".git": Repository, "sub/.git": Repository, "sub/logs/a": File, "sub/tmp/a": File,
	}
	assert.Equal(t, want, w.kinds())

	w.put(".gitignore", "\xef\xbb\xbfnode_modules/\r\n# build\r\n.env\r\n*.log\r\nlogs\r\n")
	w.put("sub/.gitignore", "/tmp\n!logs\n")
	delete(want, "build")
	delete(want, "sub/tmp/a")
	want[".gitignore"], want["sub/.gitignore"], want["build/out"], want["big.log"], want["sub/tmp"] = File, File, File, Large, Excluded
	assert.Equal(t, want, w.kinds())
}

func TestAWorkspaceInsideARepositoryHasItsRulesAndItsHead(t *testing.T) {
	w := newWorld(t, "app/a", "app/cache/b", "app/home/secret")
	w.put(".gitignore", "app/cache/\n")
	w.put(".git/HEAD", "ref: refs/heads/main\n")
	w.put(".git/refs/heads/main", "1111\n")
	top := w.Root
	w.Root, w.home = filepath.Join(top, "app"), layout.Home{Dir: filepath.Join(top, "app", "home")}
	assert.Equal(t, map[string]Kind{".git": Repository, "a": File, "cache": Excluded, "home": Excluded}, w.kinds())

	first := w.take().Checkpoint
	require.NoError(t, os.Remove(filepath.Join(top, ".git", "refs", "heads", "main")))
	w.put("../.git/packed-refs", "# pack-refs\n1111 refs/heads/main\n")
	assert.Equal(t, first, w.take().Checkpoint)
	w.put("../.git/refs/heads/main", "2222\n")
	assert.NotEqual(t, first, w.take().Checkpoint)
}

func TestAnEditThatKeepsSizeAndTimeIsSeenAndEqualContentIsKeptOnce(t *testing.T) {
	w := newWorld(t)
	for i := range 2 * fewFiles {
		w.put(fmt.Sprint("copy", i), noise(1))
	}
	first := w.take()
	assert.Less(t, first.Bytes, int64(110_000))
	cache := filepath.Join(Dir(w.home), first.Store, cacheFile)
	require.Eventually(t, func() bool { return w.take().Bytes == 0 && fsx.Exists(cache) }, time.Minute, fineTick)

	path := filepath.Join(w.Root, "copy0")
	modified := fsx.StampOf(path).Time()
	w.put("copy0", noise(2))
	require.NoError(t, os.Chtimes(path, modified, modified))
	assert.Equal(t, 1, w.take().Changed)

	// The cache must not stand for content that the store has lost.
	require.NoError(t, os.Truncate(filepath.Join(filepath.Dir(cache), "000001.pack"), 50))
	require.ErrorIs(t, w.reader(first.Store).verify(first.Checkpoint), ErrDamaged)
	healed := w.take()
	require.NoError(t, w.reader(first.Store).verify(healed.Checkpoint))
}

func TestARefusalIsRecordedAndStoresNothing(t *testing.T) {
	w := newWorld(t, "a", "b/c")
	user, _ := os.UserHomeDir()
	for code, change := range map[string]func(*Request){
		"checkpoint-too-large": func(r *Request) { r.Limits.Files = 1 },
		"checkpoint-disk":      func(r *Request) { r.Limits.FreeBytes = 1 << 62 },
		"checkpoint-dsh-home":  func(r *Request) { r.Root = w.home.Join("sessions") },
		"checkpoint-user-home": func(r *Request) { r.Root = fsx.Resolve(user) },
	} {
		request := w.Request
		request.ByHand = true
		change(&request)
		_, err := Take(t.Context(), w.home, request)
		require.ErrorIs(t, err, wording.Kind(code))
		assert.Equal(t, code, readWorkspace(w.home, storeOf(w.home, request.Root, nil)).Refusal.Code)
	}
	packs, _ := filepath.Glob(filepath.Join(Dir(w.home), "*", "*"+packSuffix))
	assert.Empty(t, packs)

	w.Limits.Bytes, w.ByHand = 1, true
	_, err := Take(t.Context(), w.home, w.Request)
	require.ErrorIs(t, err, ErrTooLarge)
	w.Limits.Bytes, w.ByHand = 100, false
	_, err = Take(t.Context(), w.home, w.Request)
	require.ErrorIs(t, err, ErrTooLarge, "the bridge does not have it counted again at once")
	w.ByHand = true
	assert.Nil(t, readWorkspace(w.home, w.take().Store).Refusal)
}

func TestANewerFormatIsLeftAsItIs(t *testing.T) {
	w := newWorld(t, "a")
	record := filepath.Join(Dir(w.home), w.take().Store, workspaceFile)
	require.NoError(t, os.WriteFile(record, []byte(`{"version":2}`), 0o600))
	before := fsx.Measure(Dir(w.home)).Bytes
	_, err := Take(t.Context(), w.home, w.Request)
	require.ErrorIs(t, err, fsx.ErrTooNew)
	require.ErrorIs(t, w.clean(1), fsx.ErrTooNew)
	assert.Equal(t, before, fsx.Measure(Dir(w.home)).Bytes)
}

func TestTheStoreFollowsARelink(t *testing.T) {
	w := newWorld(t, "a")
	first, old := w.take(), w.Root
	w.Root += "-moved"
	require.NoError(t, os.Rename(old, w.Root))
	w.Relinks = moves.History{{At: time.Now().UnixMilli(), From: old, To: w.Root, Whole: true}}
	moved := w.take()
	assert.Equal(t, []any{first.Store, int64(0)}, []any{moved.Store, moved.Bytes})
	w.Root = old
	w.put("other", "")
	assert.NotEqual(t, first.Store, w.take().Store)
}

func TestTheOldestGoByAgeAndSpaceExceptAFavourites(t *testing.T) {
	w := newWorld(t)
	for i, turn := range []struct {
		id   string
		days int
	}{{"starred", 90}, {"old", 31}, {"gone", 20}, {"older", 10}, {"newest", 1}} {
		w.put("data", "")
		w.turn(turn.id, turn.days, func() { w.put("data", noise(byte(i))) })
	}
	require.NoError(t, w.clean(1<<30))
	assert.Equal(t, []string{"starred", "older", "newest"}, w.listed())
	assert.InDelta(t, 300_000, fsx.Measure(Dir(w.home)).Bytes, 10_000)
	require.NoError(t, w.clean(250_000))
	assert.Equal(t, []string{"starred", "newest"}, w.listed())
	assert.InDelta(t, 200_000, fsx.Measure(Dir(w.home)).Bytes, 10_000)
}

func TestAKillAtAnyStepLeavesEveryListedCheckpointWhole(t *testing.T) {
	w, steps := newWorld(t, "kept"), 0
	w.turn("gone", 0, func() { w.put("a", "gone") })
	w.turn("stays", 0, func() { w.put("a", "stays") })
	// The disk before a step is what a process that is killed there leaves.
	w.home.Writer.Before = func(string, string) error {
		steps++
		assert.Contains(t, w.listed(), "stays")
		return nil
	}
	for i := range manySmallPacks {
		w.put("a", fmt.Sprint(i))
		w.take()
	}
	assert.Less(t, len(openPacks(fsx.Direct, Workspaces(w.home)[0].dir).whole), 10)
	require.NoError(t, w.clean(0))
	assert.Equal(t, []string{"stays"}, w.listed())
	assert.Greater(t, steps, 4*manySmallPacks)
}

func TestCleaningBesideCheckpointsLosesNoneOfThem(t *testing.T) {
	w := newWorld(t)
	ctx, stop := context.WithCancel(t.Context())
	var cleaning sync.WaitGroup
	cleaning.Go(func() {
		for tick := time.Tick(2 * lockRetry); ctx.Err() == nil; <-tick {
			// Windows refuses to remove a pack that is being read.
			_ = w.clean(0)
		}
	})
	for i := range 10 {
		w.put("a", fmt.Sprint("between", i))
		w.take()
		span := w.turn("talk", 0, func() { w.put("a", fmt.Sprint(i)) })
		assert.NoError(t, w.reader(span.Store).verify(span.Before))
	}
	stop()
	cleaning.Wait()
	assert.Len(t, w.listed(), 10)
}

func TestIgnoreRulesMeanWhatTheyDoToGit(t *testing.T) {
	w := newWorld(t, "packages/a/node_modules/x", "packages/a/index", "data/keep/a", "data/raw/a", "{a,b}/x", "a/x", "deep/er/tmp/x", "sub/data/raw/a", "#x/a", "gen/a/b/x")
	w.put(".gitignore", "node_modules\n!packages\ndata/**\n!data/keep/\n{a,b}\n**/er/tmp/  \n\\#x\ngen/**/b\nindex/\n[\n")
	assert.Equal(t, map[string]Kind{
		".gitignore": File, "packages/a/node_modules": Excluded, "packages/a/index": File, "data/keep/a": File, "data/raw": Excluded,
		"{a,b}": Excluded, "a/x": File, "deep/er/tmp": Excluded, "sub/data/raw/a": File, "#x": Excluded, "gen/a/b": Excluded,
	}, w.kinds())
}

func TestALargeWorkspaceIsCountedAgainOnceItsIgnoreRulesChange(t *testing.T) {
	w := newWorld(t, "a", "many/b", "many/c")
	w.Limits.Files = 2
	_, err := Take(t.Context(), w.home, w.Request)
	require.ErrorIs(t, err, ErrTooLarge)
	w.put(".gitignore", "many\n")
	assert.Equal(t, 2, w.take().Files)
}

func TestADamagedRecordOrContentDoesNotSpoilLaterCheckpoints(t *testing.T) {
	w := newWorld(t, "other")
	w.put("a", "some content")
	first := w.take()
	dir := filepath.Join(Dir(w.home), first.Store)
	pack, err := os.ReadFile(filepath.Join(dir, "000001.pack"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "000001.pack"), []byte(strings.Replace(string(pack), "some", "same", 1)), 0o600))
	require.ErrorIs(t, w.reader(first.Store).verify(first.Checkpoint), ErrDamaged)
	w.take()
	assert.NoError(t, w.reader(first.Store).verify(first.Checkpoint))

	require.NoError(t, os.WriteFile(filepath.Join(dir, workspaceFile), make([]byte, 100), 0o600))
	assert.Equal(t, first.Checkpoint, w.take().Checkpoint)
}

func TestNoCheckpointTakesTheDiskBelowItsLimit(t *testing.T) {
	const size = 800 << 20
	w := newWorld(t, "sparse")
	free, err := freeBytes(w.Root)
	if err != nil || free < 4*size {
		t.Skip("needs room on the disk")
	}
	require.NoError(t, os.Truncate(filepath.Join(w.Root, "sparse"), size))
	free, _ = freeBytes(w.Root)
	w.Limits.FileBytes, w.Limits.FreeBytes = size, free-size/2
	_, err = Take(t.Context(), w.home, w.Request)
	require.ErrorIs(t, err, wording.Kind("checkpoint-disk"))
}

func TestCleaningRewritesAFewPacksAtATime(t *testing.T) {
	w := newWorld(t)
	for i := range 4 {
		w.turn("gone", 0, func() { w.put(fmt.Sprint("kept", i), noise(byte(i))); w.put("waste", fmt.Sprint(i)) })
	}
	w.put("waste", "")
	w.turn("stays", 0, func() {})
	var most int64
	w.home.Writer.Before = func(string, string) error {
		most = max(most, fsx.Measure(Dir(w.home)).Bytes)
		return nil
	}
	require.NoError(t, w.clean(0))
	assert.InDelta(t, 500_000, most, 20_000)
	assert.Equal(t, []string{"stays"}, w.listed())
}

// verify reads all that a checkpoint holds.
func (r *Reader) verify(checkpoint Sum) error {
	changes, err := r.Diff(Sum{}, checkpoint)
	for _, change := range changes {
		if err == nil && change.After.Kind.isStored() {
			_, err = r.Bytes(change.After.Sum)
		}
	}
	return err
}
