package keeper_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func (f *fixture) linesOf(log string) (lines []string) {
	_, err := sessionlog.Scan(f.t.Context(), log, sessionlog.Cursor{}, func(line []byte) error {
		lines = append(lines, string(line))
		return nil
	})
	require.NoError(f.t, err)
	return lines
}

// framed gives each group of lines a frame.
func framed(groups ...[]string) string {
	var log []byte
	for _, lines := range groups {
		log = sessionlog.AppendFrame(log, []byte(strings.Join(lines, "\n")+"\n"))
	}
	return string(log)
}

// spoiled is one conversation's log, as lines, and where it lies.
type spoiled struct {
	*fixture
	log            string
	header, events []string
}

func (s spoiled) beside(name string) string { return filepath.Join(filepath.Dir(s.log), name) }

func (s spoiled) take() string {
	text := s.read(s.log)
	require.NoError(s.t, os.Remove(s.log))
	return text
}

func TestFaultsOfEachKindAreMendedTogetherWithNoEventLost(t *testing.T) {
	t.Parallel()
	kinds := map[string]func(s spoiled){
		"garbled first frame":     func(s spoiled) { s.write(s.log, "\x00garbage\x28\xB5\x2F\xFD!"+framed(s.events)) },
		"no header, no cache":     func(s spoiled) { s.write(s.log, framed(s.events[:2], s.events[2:])) },
		"a broken header":         func(s spoiled) { s.write(s.log, framed([]string{strings.TrimSuffix(s.header[0], "}")}, s.events)) },
		"plain from Notepad":      func(s spoiled) { s.write(s.log, "\uFEFF"+strings.Join(slices.Concat(s.header, s.events), "\r\n")) },
		"compressed as plain":     func(s spoiled) { s.write(s.beside("session.jsonl"), s.take()) },
		"zeros after a power cut": func(s spoiled) { s.write(s.log, s.take()+strings.Repeat("\x00", 4096)) },
		"a line across frames": func(s spoiled) {
			text := []byte(strings.Join(s.events, "\n") + "\n")
			s.write(s.log, framed(s.header)+string(sessionlog.AppendFrame(sessionlog.AppendFrame(nil, text[:50]), text[50:])))
		},
		"retired keys": func(s spoiled) {
			s.write(s.log, framed([]string{strings.Replace(s.header[0], "{", `{"sandboxMode":"x",`, 1)}, s.events))
		},
		"a fuller plain copy": func(s spoiled) {
			s.write(s.log, framed(s.header, s.events[:4]))
			s.write(s.beside("session.jsonl"), strings.Join(slices.Concat(s.header, s.events), "\n")+"\n")
		},
		"a fuller stray copy": func(s spoiled) {
			s.write(s.beside("../backup.jsonl.zstd"), s.read(s.log))
			s.write(s.log, framed(s.header, s.events[:4]))
		},
		"stray alone": func(s spoiled) { s.write(s.beside("../session.jsonl.zstd"), s.take()) },
		"renamed folder, one frame, wrong name": func(s spoiled) {
			s.take()
			s.write(s.beside("session.v2.jsonl.zstd"), framed(slices.Concat(s.header, s.events)))
			require.NoError(t, os.Rename(filepath.Dir(s.log), filepath.Dir(s.log)+" - Copy"))
		},
		"a batch written twice": func(s spoiled) { s.write(s.log, framed(s.header, s.events[:6], s.events[3:])) },
		"late closers": func(s spoiled) {
			closers := []string{`{"type":"step/end","seq":4,"time":1,"data":{"turn":1,"step":1}}`}
			s.write(s.log, framed(s.header, s.events[:9], closers, s.events[9:]))
		},
		"a line of junk": func(s spoiled) {
			s.write(s.log, framed(s.header, s.events[:5], []string{"debug: hello"}, s.events[5:]))
		},
	}
	var talks []talk
	names := map[string]string{}
	for name := range kinds {
		id := fmt.Sprint("c", len(talks))
		names[id], talks = name, append(talks, talk{ID: id, Turns: 2, Snapshots: 1, Uncached: strings.HasSuffix(name, "no cache")})
	}
	f, events := open(t, talks...), map[string][]string{}
	var all []spoiled
	for _, c := range talks {
		lines := f.linesOf(f.row(c.ID).Log)
		events[c.ID], all = lines[1:], append(all, spoiled{f, f.row(c.ID).Log, lines[:1], lines[1:]})
	}
	for i, s := range all {
		kinds[names[talks[i].ID]](s)
	}
	f.write(all[0].beside("../notes.jsonl"), "not a log\n")
	f.write(f.home.Registry(), f.read(f.home.Registry())[:60])
	f.reopen()

	assert.Len(t, f.do(repair()).Items, len(kinds)+2)
	assert.Empty(t, f.damage())
	dsh := f.startDSH()
	f.agreesWith(dsh)
	assert.Len(t, dsh.Workspaces().Items[0].SessionIDs, len(kinds))
	for id, name := range names {
		assert.Equal(t, events[id], f.linesOf(f.row(id).Log)[1:], name)
		assert.DirExists(t, filepath.Join(f.dir(id), "history-file", "blobs"), name)
		assert.NotEmpty(t, dsh.History(id), name)
	}
}

func TestADamagedMiddleIsSetAsideWholeAndStaysReadable(t *testing.T) {
	t.Parallel()
	t.Run("bad checksum", func(t *testing.T) {
		setsAside(t, func(frame []byte) []byte { frame[len(frame)-1]++; return frame })
	})
	t.Run("a block that claims the rest of the file", func(t *testing.T) {
		setsAside(t, func([]byte) []byte { return []byte{0x28, 0xB5, 0x2F, 0xFD, 0x00, 0x38, 0x01, 0x00, 0x08, '{'} })
	})
}

func setsAside(t *testing.T, spoil func(frame []byte) []byte) {
	f := open(t, talk{ID: "a", Turns: 3, Snapshots: 1, Favorite: true}, talk{ID: "b"})
	log := f.row("a").Log
	lines := f.linesOf(log)
	middle := spoil([]byte(framed(lines[8:14])))
	f.write(log, framed(lines[:1], lines[1:8])+string(middle)+framed(lines[14:]))
	before := dshtest.Checksums(t, filepath.Dir(log))
	f.reopen()
	require.Len(t, f.damage(), 1)
	assert.Equal(t, "repair-set-aside-loses", f.damage()[0].Loses.Code)

	f.expect(repair(), outcomes{"a": "done: repair-set-aside"})
	assert.Equal(t, []string{"b"}, f.all())
	entry := f.entries()[0]
	assert.Equal(t, before, dshtest.Checksums(t, filepath.Join(entry.Path, "1")))
	reading, err := f.Viewer.Read(t.Context(), entry.Entry, nil)
	require.NoError(t, err)
	text, _, err := reading.Markdown(t.Context(), viewer.Style{Language: "en"})
	require.NoError(t, err)
	assert.Contains(t, text, "About a")
	assert.Contains(t, text, "Please carry on")
	f.expect(asked{Action: "purge", IDs: []string{entry.Entry}}, outcomes{entry.Entry: "skipped: set-aside-marked"})
}

func TestARepairKeepsToTheEncodingThatDSHIsSetTo(t *testing.T) {
	t.Parallel()
	for patch, name := range map[string]string{
		"[] # compression: none": "session.jsonl.zstd",
		"- id: session-persistence-jsonl\n  config:\n    compression: none\n": "session.jsonl",
	} {
		plain := name == "session.jsonl"
		f := open(t, talk{ID: "a", Plain: !plain}, talk{ID: "b", Plain: !plain}, talk{ID: "c", Plain: plain})
		f.write(f.home.Join("cordis.patch.yml"), patch)
		f.reopen()
		assert.Len(t, f.do(repair()).Items, 2)
		for _, id := range f.all() {
			assert.Equal(t, name, filepath.Base(f.row(id).Log))
		}
	}

	f := open(t, talk{ID: "a"})
	log := f.row("a").Log
	require.NoError(t, os.Rename(log, strings.TrimSuffix(log, ".zstd")))
	f.reopen()
	f.do(repair())
	assert.Equal(t, log, f.row("a").Log, "a name alone does not say what DSH is set to")

	plain := open(t, talk{ID: "a", Plain: true})
	assert.Empty(t, plain.damage())
	openHome(t, tempDir(t)).expect(importOf(plain.export()), outcomes{"a": "skipped: arrival-unsound"})
}

func TestARunningDSHOpensWhatWasMendedThroughTheBridge(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Turns: 2}, talk{ID: "b"})
	log := f.row("a").Log
	lines := f.linesOf(log)
	f.write(log, framed(lines[:1], lines[1:7], lines[3:]))
	f.reopen()
	dsh := f.startDSH()
	require.Error(t, dsh.TryCall("session.history", map[string]string{"sessionId": "a"}, nil))
	f.expect(repair(), outcomes{"a": waitsForDSH})
	f.connectTo(dsh)
	assert.Equal(t, "done: mend-repeated-repair", f.runQueue()["a"])
	assert.Contains(t, nextRequest(dsh, "a").Raw, "About a")

	dsh.Stop()
	f.expect(restore(f.entries()[0].Entry), outcomes{f.entries()[0].Entry: "skipped: undo-changed"})
}

func TestARegistryWithLostKeysStopsDSHUntilItIsMended(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{Workspaces: []string{"project", "other"}, Conversations: []talk{
		{ID: "a", Archived: true}, {ID: "b", Folder: "other"},
	}})
	sound, err := sjson.Set(f.read(f.home.Registry()), "global.later", "kept")
	require.NoError(t, err)
	workspace := "tables.workspaces." + f.registry().ByPath(f.folder("project")).ID
	for _, key := range []string{
		"unit", "global.initialized", "global.workspaceIds", "tables", workspace, workspace + ".path", workspace + ".sessionIds", workspace + ".createdAt",
	} {
		text, err := sjson.Delete(sound, key)
		require.NoError(t, err)
		f.write(f.home.Registry(), text)
		require.Len(t, f.damage(), 1, key)
		if !strings.HasPrefix(key, workspace) {
			_, err = dshtest.TryStart(t, f.home.Dir)
			require.Error(t, err, key)
		}
		f.do(repair("storages/workspace.json"))
		assert.Empty(t, f.damage(), key)
		assert.Equal(t, []string{"project", "other"}, []string{*f.row("a").Workspace, *f.row("b").Workspace}, key)
		assert.Equal(t, []string{"a"}, f.archived(), key)
		assert.Equal(t, "kept", gjson.Get(f.read(f.home.Registry()), "global.later").Str, key)
	}
	for key, value := range map[string]any{
		"global.initialized": nil, "global.pendingMutation": nil, "global.archivedSessionIds.-1": nil,
		workspace + ".sessionIds.-1": nil, workspace + ".createdAt": 5,
	} {
		text, err := sjson.Set(sound, key, value)
		require.NoError(t, err)
		f.write(f.home.Registry(), text)
		require.Len(t, f.damage(), 1, key)
		f.do(repair())
		assert.Empty(t, f.damage(), key)
	}
	f.write(f.home.Registry(), "// my note\n"+sound)
	f.do(repair())
	assert.Equal(t, []string{"a"}, f.archived())
	f.bootsAndAgrees()

	for end := 0; end < len(sound)-2; end += 23 {
		f.write(f.home.Registry(), sound[:end])
		f.do(repair())
		assert.Empty(t, f.damage(), end)
		assert.Equal(t, []string{"project", "other"}, []string{*f.row("a").Workspace, *f.row("b").Workspace}, end)
	}
}

func TestALinePastTheLimitIsRefusedAndNotSetAside(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	log := f.row("a").Log
	// A frame of blocks that each repeat one byte: 4 GiB in 128 KiB.
	block := []byte{0x02, 0x00, 0x10, 'x'}
	bomb := slices.Concat([]byte{0x28, 0xB5, 0x2F, 0xFD, 0x00, 0x38}, bytes.Repeat(block, 32<<10), []byte{0x01, 0, 0})
	f.write(log, f.read(log)+string(bomb))
	f.reopen()
	before := f.dshFiles()
	plan := f.expect(repair(), outcomes{"a": "skipped: clean-manual"})
	assert.Contains(t, *plan.Items[0].Reason, "128 MiB")
	assert.Equal(t, before, f.dshFiles())
	f.do(archive("a"))
	f.do(asked{Action: "delete", IDs: []string{"a"}, To: "permanent"})
}
