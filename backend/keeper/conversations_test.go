package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

func TestFiltersNarrowTheList(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{Workspaces: []string{"alpha", "数据"}, Conversations: []talk{
		{ID: "fresh", Idle: time.Hour}, {ID: "old", Archived: true}, {ID: "star", Favorite: true, Folder: "数据"},
		{ID: "sub", Owner: "old"}, {ID: "fork", ForkOf: "fresh"}, {ID: "blank", Blank: true}, {ID: "unknown-age", Unprompted: true},
	}})
	assert.Equal(t, []string{"fork", "fresh", "old", "star", "unknown-age"}, f.ids(conversations.Filter{}))
	assert.Len(t, f.all(), 7)
	assert.Equal(t, []string{"old"}, f.archived())
	assert.Equal(t, []string{"star"}, f.ids(conversations.Filter{Favorites: true}))
	assert.Equal(t, []string{"fork", "star"}, f.ids(conversations.Filter{Active: true, IdleMs: day.Milliseconds()}))
	assert.Equal(t, []string{"star"}, f.ids(conversations.Filter{Workspace: "数据"}))
	assert.Equal(t, []string{"star"}, f.ids(conversations.Filter{Workspace: *f.row("star").Cwd}))

	_, err := f.Conversations.List(t.Context(), conversations.Filter{Workspace: "nowhere"})
	assert.ErrorContains(t, err, "nowhere")
	assert.Nil(t, f.row("fork").Origin)
	assert.Equal(t, "fresh", *f.row("fork").Parent)
	assert.Equal(t, "subagent", *f.row("sub").Origin)
}

func TestEveryFormatAndCacheLayoutGivesTheSameRow(t *testing.T) {
	t.Parallel()
	for format := range sessionlog.NewestFormat + 1 {
		for _, variant := range []struct{ plain, cacheFolder, uncached bool }{{}, {plain: true}, {cacheFolder: true}, {uncached: true}} {
			t.Run(fmt.Sprintf("v%d %+v", format, variant), func(t *testing.T) {
				f := openSpec(t, sample.Spec{CacheFolder: variant.cacheFolder, Conversations: []talk{
					{ID: "a", Title: "销售 report", Idle: 3 * day, Turns: 3, Format: format, Plain: variant.plain, Uncached: variant.uncached},
				}})
				row := f.row("a")
				assert.Nil(t, row.Problem)
				assert.Equal(t, "销售 report", *row.Title)
				assert.Equal(t, format, row.Format)
				assert.WithinDuration(t, time.Now().Add(-3*day), time.UnixMilli(*row.IdleSince), time.Hour)
			})
		}
	}
}

func TestTheHighestGenerationWinsEvenWhenItIsDamaged(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Format: 3})
	dir := f.dir("a")
	f.write(filepath.Join(dir, "session.jsonl.zstd"), "an older generation is never read")
	assert.Nil(t, f.row("a").Problem)
	assert.Equal(t, 2, f.row("a").Files)

	top := filepath.Join(dir, "session.v4.jsonl.zstd")
	f.write(top, "not compressed at all")
	assert.Equal(t, top, f.row("a").Log)
	assert.Contains(t, *f.row("a").Problem, top)
}

func TestABadLogIsOneRowWithAProblem(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "sound"}, talk{ID: "future", Format: 5}, talk{ID: "torn", Turns: 3, Uncached: true},
		talk{ID: "rotten", Turns: 3, ReplyBytes: 4000, Uncached: true})
	torn, rotten := f.read(f.row("torn").Log), []byte(f.read(f.row("rotten").Log))
	f.write(f.row("torn").Log, torn[:len(torn)-9])
	rotten[len(rotten)/2] ^= 0xff
	f.write(f.row("rotten").Log, string(rotten))
	f.reopen()

	assert.Nil(t, f.row("sound").Problem)
	assert.Nil(t, f.row("torn").Problem, "a torn tail is not damage")
	assert.Equal(t, "log-too-new", f.row("future").Why.Code)
	assert.Equal(t, "log-damaged", f.row("rotten").Why.Code)
	assert.Equal(t, "About rotten", *f.row("rotten").Title, "what came before the damage still counts")
}

func TestReadingAndPreviewingWriteNothing(t *testing.T) {
	t.Parallel()
	home, err := sample.Build(tempDir(t), sample.Demo())
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(filepath.Join(home, "keeper")))
	f, before := openHome(t, home), dshtest.Checksums(t, home)

	f.overview()
	assert.NotEmpty(t, f.findings())
	for _, request := range []asked{archive(f.all()...), remove(f.all()...), clean(), {Action: "clean-snapshots", IdleMs: 1}} {
		assert.NotEmpty(t, f.preview(request).Items)
	}
	assert.Equal(t, before, dshtest.Checksums(t, home))
	assert.NoDirExists(t, f.home.Keeper())
}

func TestIDsResolveByTheirUniqueStart(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "session-abc1"}, talk{ID: "session-abc2"}, talk{ID: "session-abc"}, talk{ID: "de-77"})
	ids, err := f.Conversations.Resolve(t.Context(), conversations.PoolConversations, []string{"abc1", "session-abc2", "abc", " de ", "zzz"})
	require.NoError(t, err)
	assert.Equal(t, []string{"session-abc1", "session-abc2", "session-abc", "de-77", "zzz"}, ids)

	_, err = f.Conversations.Resolve(t.Context(), conversations.PoolConversations, []string{"ab"})
	assert.ErrorContains(t, err, "session-abc, session-abc1, session-abc2")
	for _, empty := range []string{"", " ", "session-"} {
		_, err = f.Conversations.Resolve(t.Context(), conversations.PoolConversations, []string{empty})
		assert.ErrorContains(t, err, "empty")
	}
}

func TestTheSampleHomeGoesAwayOnClose(t *testing.T) {
	t.Parallel()
	service, err := keeper.OpenSample()
	require.NoError(t, err)
	require.DirExists(t, service.Home())
	require.NoError(t, service.Close())
	assert.NoDirExists(t, service.Home())
}
