package keeper_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

// frozenRoot is where a frozen home was written, so that its files name no real machine's folders.
const frozenRoot = "/sample"

const attachedText = "an attachment"

var attachedPath = fmt.Sprintf("attachments/v1/objects/%.1x/%[1]x", sha256.Sum256([]byte(attachedText)))

// attach has a conversation cite an attachment.
func (f *fixture) attach(id string) {
	log := f.row(id).Log
	citation := fmt.Sprintf(`{"type":"session/note","seq":%d,"time":1,"ignorable":true,"data":{"attachmentId":"sha256:%s"}}`+"\n",
		len(f.linesOf(log))-1, filepath.Base(attachedPath))
	f.write(log, string(sessionlog.AppendFrame([]byte(f.read(log)), []byte(citation))))
	f.write(f.home.Join(attachedPath), attachedText)
}

// TestFreezeStoredFormats writes a new set of fixtures into the folder that KEEPER_FREEZE names.
func TestFreezeStoredFormats(t *testing.T) {
	t.Parallel()
	out := os.Getenv("KEEPER_FREEZE")
	if out == "" {
		t.Skip("run by hand when a stored format changes")
	}
	require.NoDirExists(t, frozenRoot)
	t.Run("home", func(t *testing.T) { freezeHome(t, out) })
	for name, journal := range frozenJournals {
		t.Run(name, func(t *testing.T) {
			f := openToFreeze(t, talk{ID: "a", Turns: 2, Favorite: name == "import", Creates: []string{"made.txt"}}, talk{ID: "sub", Owner: "a"})
			request, moved := journal.request(f), 0
			defer f.faults.Intercept(func(op, _ string) error {
				if op == "move" {
					if moved++; moved == journal.beforeMove {
						f.freeze(filepath.Join(out, "journal-"+name))
					}
				}
				return nil
			})()
			f.do(request)
		})
	}
}

// frozenJournals are changes that are stopped just before the numbered rename.
var frozenJournals = map[string]struct {
	beforeMove int
	request    func(*fixture) asked
}{
	"delete": {2, func(*fixture) asked { return withFiles(remove("a")) }},
	"move":   {2, func(f *fixture) asked { return withFiles(moveTo(f.folder("other"), "a")) }},
	"rewind": {1, func(*fixture) asked { return rewindTo("a", 1) }},
	"restore": {2, func(f *fixture) asked {
		f.do(withFiles(remove("a")))
		return restore("a")
	}},
	"import": {1, func(f *fixture) asked {
		request := importOf(f.export("a"))
		require.NoError(f.t, os.Remove(state.MarksPath(f.home)))
		f.do(asked{Action: "delete", IDs: []string{"a"}, To: "permanent"})
		return request
	}},
	"repair": {2, func(f *fixture) asked {
		f.write(f.row("a").Log, framed(f.linesOf(f.row("a").Log)))
		return repair()
	}},
}

func openToFreeze(t *testing.T, conversations ...talk) *fixture {
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(frozenRoot)) })
	home, err := sample.Build(frozenRoot, sample.Spec{Workspaces: []string{"project", "other", "old"}, Conversations: conversations})
	require.NoError(t, err)
	return openHome(t, home)
}

func (f *fixture) freeze(into string) {
	for name := range dshtest.Checksums(f.t, frozenRoot) {
		if !strings.HasSuffix(name, ".lock") {
			f.write(filepath.Join(into, name), f.read(filepath.Join(frozenRoot, name)))
		}
	}
}

func freezeHome(t *testing.T, out string) {
	made := func(name string) []string { return []string{name + ".txt"} }
	f := openToFreeze(t,
		talk{ID: "starred", Title: "销售数据分析"}, talk{ID: "deleted", Pinned: true, Snapshots: 1, Creates: made("deleted")}, talk{ID: "sub", Owner: "deleted"},
		talk{ID: "cleaned", Snapshots: 1}, talk{ID: "rewound", Creates: made("rewound")}, talk{ID: "mended"}, talk{ID: "moved", Creates: made("moved")},
		talk{ID: "clashed", Creates: made("clashed")}, talk{ID: "relinked", Folder: "old"}, talk{ID: "idle", Idle: 900 * day},
		talk{ID: "waiting", Archived: true}, talk{ID: "ghost", Ghost: true})
	ctx := t.Context()
	f.attach("starred")
	f.write(filepath.Join(f.user, "forge", "favorites.json"), `{"version":1,"favorites":{"moved":{"at":"2026-09-21T14:13:20Z"}}}`)
	f.reopen()
	for _, mark := range []func() ([]change.Result, error){
		func() ([]change.Result, error) { return f.Marks.Set(ctx, "favorite", []string{"starred"}) },
		func() ([]change.Result, error) { return f.Marks.Set(ctx, "unfavorite", []string{"moved"}) },
		func() ([]change.Result, error) { return f.Marks.Set(ctx, "lock", []string{"starred"}) },
	} {
		_, err := mark()
		require.NoError(t, err)
	}
	f.write(filepath.Join(out, "export.zip"), f.read(f.export("starred", "deleted")))

	f.write(f.home.Join("auto-archive", "config.json"), `{"autoArchive":{"idleDays":800}}`)
	f.importFromPlugins("auto-archive-settings")
	f.set("deleteTo", "bin")
	f.set("alertSound", "false")
	f.set("autoArchiveProtectWorkspaces", `["D:\\Work, old"]`)
	f.do(asked{Action: "auto-archive", IDs: []string{"idle"}})
	require.NoError(t, f.Usage.EditPrices(ctx, func(prices *state.Prices) error {
		prices.Currency, prices.Models["deepseek-chat"] = "¥", state.ModelPrices{Price: state.Price{Input: 2, Output: 8, CacheRead: new(0.5)}}
		return nil
	}))
	require.NoError(t, state.WriteWarnings(f.home, state.Warnings{
		Capabilities: []string{"archive"}, Warnings: []state.Warning{{Why: *wording.New("warning-silent")}},
	}))

	f.do(withFiles(remove("deleted")))
	f.do(asked{Action: "clean-snapshots", IDs: []string{"cleaned"}, To: "bin"})
	f.do(clean("ghost"))
	f.do(rewindTo("rewound", 1))
	f.write(f.row("mended").Log, framed(f.linesOf(f.row("mended").Log)))
	f.do(repair("mended"))
	f.do(withFiles(moveTo(f.folder("other"), "moved")))
	f.do(withFiles(remove("clashed")))
	f.write(f.folder("project/clashed.txt"), "in the way")
	f.do(restore("clashed"))
	require.NoError(t, os.Remove(f.folder("project/clashed.txt")))
	require.NoError(t, os.Rename(f.folder("old"), f.folder("renamed")))
	f.do(relink(f.folder("old"), f.folder("renamed")))

	f.fakeHost()
	for _, request := range []asked{remove("waiting"), unarchive("waiting"), withFiles(remove("relinked"))} {
		require.Equal(t, "queued", f.apply(request).Items[0].Status)
	}
	f.freeze(filepath.Join(out, "all"))
}
