package keeper_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestARestoredSubagentFollowsItsParent(t *testing.T) {
	t.Parallel()
	for name, together := range map[string]bool{"the parent is there": false, "both come back": true} {
		t.Run(name, func(t *testing.T) {
			f := twoWorkspaces(t, talk{ID: "a"}, talk{ID: "sub", Owner: "a"}, talk{ID: "subsub", Owner: "sub"})
			events := f.eventsAnywhere()
			f.do(remove("sub"))
			f.do(moveTo(f.folder("other"), "a"))
			request, want := restore("sub"), outcomes{"sub": "done: restore-follows-parent"}
			if together {
				f.do(remove("a"))
				request.IDs, want["a"] = []string{"sub", "a"}, "done"
			}
			f.expect(request, want)
			for _, id := range []string{"sub", "subsub"} {
				assert.Equal(t, f.folder("other"), *f.row(id).Cwd)
			}
			assert.Equal(t, events, f.eventsAnywhere())
			assert.Empty(t, f.entries())
			assert.Empty(t, f.findings())
		})
	}
}

func TestARestoreAfterARelinkKeepsItsPositionAndItsMarks(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"stopped", "bridged"} {
		t.Run(state, func(t *testing.T) {
			f := twoWorkspaces(t, talk{ID: "first"}, talk{ID: "a", Archived: true}, talk{ID: "last"}, talk{ID: "theirs", Folder: "other"})
			var dsh *dshtest.DSH
			if state == "bridged" {
				dsh = f.startBridgedDSH()
			}
			f.do(remove("a"))
			require.NoError(t, os.Rename(f.folder("project"), f.folder("gone")))
			f.do(relink(f.folder("project"), f.folder("other")))
			f.expect(restore("a"), outcomes{"a": "done: restore-follows"})
			assert.Equal(t, []string{"theirs", "first", "a", "last"}, f.registry().ByPath(f.folder("other")).SessionIDs)
			assert.Equal(t, []string{"a"}, f.archived())
			if dsh != nil {
				f.agreesWith(dsh)
			}
		})
	}
}

func TestAConversationThatCannotFollowIsRestoredAsItWas(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	dir := f.dir("a")
	f.write(dir+"/keeper-moves.json", "{")
	before := dshtest.Checksums(t, dir)
	f.do(remove("a"))
	f.do(f.relinked())
	f.expect(restore("a"), outcomes{"a": "done: restore-not-followed"})
	assert.Equal(t, before, dshtest.Checksums(t, dir))
}

func TestAnImportNamesADamagedLogWhereTheUserCanFindIt(t *testing.T) {
	t.Parallel()
	source := open(t, talk{ID: "a"})
	lines, members := source.linesOf(source.row("a").Log), membersOf(t, source.export())
	f, log := openHome(t, tempDir(t)), "entries/1/1/session.jsonl.zstd"
	for code, damaged := range map[string]string{
		"log-not-zstd": "plain text, and long enough", "log-first-frame": framed(lines), "log-no-header": framed(lines[1:2], lines[2:]),
		"log-retired-keys": framed([]string{strings.Replace(lines[0], "{", `{"sandboxMode":"x",`, 1)}, lines[1:]),
	} {
		withMember(t, members, log, []byte(damaged))
		zip := zipOf(t, members, nil)
		item := f.preview(importOf(zip)).Items[0]
		require.Equal(t, "skipped", item.Status, code)
		assert.Equal(t, []string{code, zip + ": " + log}, []string{item.Why.Code, item.Why.Values["path"]})
	}

	// This one shows only once it is unpacked.
	withMember(t, members, log, []byte(framed(lines[:1], lines[1:])))
	withMember(t, members, "entries/1/1/keeper-moves.json", []byte("{"))
	reason := f.failureOf(importOf(zipOf(t, members, nil)))
	assert.Contains(t, reason, f.home.SessionFolder(source.folder("project"), "a"))
	assert.NotContains(t, reason, ".stage-")
	assert.Empty(t, f.logs())
}
