package bridge

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

// moveLog gives a held conversation's log another folder in its header, and puts it where DSH then looks for it.
func (b *bridged) moveLog(t *testing.T, id, from, to string) {
	t.Helper()
	decoder, err := zstd.NewReader(nil)
	require.NoError(t, err)
	defer decoder.Close()
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)

	const name = "session.jsonl.zstd"
	text, err := decoder.DecodeAll([]byte(textOf(t, filepath.Join(b.home.SessionFolder(from, id), name))), nil)
	require.NoError(t, err)
	line, events, _ := bytes.Cut(text, []byte("\n"))
	var header object
	require.NoError(t, json.Unmarshal(line, &header))
	header["cwd"] = to
	line, err = json.Marshal(header)
	require.NoError(t, err)
	frames := encoder.EncodeAll(events, encoder.EncodeAll(append(line, '\n'), nil))
	require.NoError(t, os.RemoveAll(b.home.SessionFolder(from, id)))
	require.NoError(t, b.home.Writer.WriteFile(filepath.Join(b.home.SessionFolder(to, id), name), frames))
}

func TestWorkspacesAndMovesInARealDSH(t *testing.T) {
	t.Parallel()
	b, ctx := startBridged(t), t.Context()
	moved, back, stayed := b.converse("Moved"), b.converse("Back"), b.converse("Stayed")
	second, third := realFolder(t), realFolder(t)
	create := func(folder, title, before string) string {
		id, err := b.Client.CreateWorkspace(ctx, folder, title, before)
		require.NoError(t, err)
		return id
	}
	target := create(second, "第二", "")
	spare := create(third, "", b.workspace)
	assert.Equal(t, target, create(second+string(filepath.Separator), "Ignored", b.workspace))
	_, err := b.Client.CreateWorkspace(ctx, "relative", "", "")
	requireRefused(t, err, "bridge-no-folder")
	assert.Equal(t, dshtest.Workspace{ID: spare, Path: third, Title: filepath.Base(third), SessionIDs: []string{}}, b.Workspaces().Items[1])
	for range 2 {
		require.NoError(t, b.RemoveWorkspace(ctx, spare))
	}

	move := func(id, from, to, workspace string) {
		release, err := b.Hold(ctx, []string{id})
		require.NoError(t, err)
		defer release()
		b.moveLog(t, id, from, to)
		require.NoError(t, b.RereadHeaders(ctx, []string{id, "absent"}))
		require.NoError(t, b.Attach(ctx, id, workspace, ""))
		require.NoError(t, b.RebuildCache(ctx, []string{id}))
	}
	move(moved, b.project, second, target)
	move(back, b.project, second, target)
	move(back, second, b.project, b.workspace)

	for _, restart := range []bool{false, true} {
		if restart {
			b.Stop()
			b.boot(t)
		}
		assert.Equal(t, []dshtest.Workspace{
			{ID: target, Path: second, Title: "第二", SessionIDs: []string{moved}},
			{ID: b.workspace, Path: b.project, Title: filepath.Base(b.project), SessionIDs: []string{stayed, back}},
		}, b.Workspaces().Items)
		assert.Equal(t, map[string]string{moved: "Moved", back: "Back", stayed: "Stayed"}, b.titles())
		for id, folder := range map[string]string{moved: second, back: b.project} {
			b.Model().Next(dshtest.ToolCall("write", object{"file_path": "made.txt", "content": id}))
			b.Say(id, "Write a file")
			require.NoError(t, os.Remove(filepath.Join(folder, "made.txt")))
		}
	}
}

func TestSecondGenerationWorkspaces(t *testing.T) {
	t.Parallel()
	f, ctx := startFake(t, "web"), t.Context()
	id, err := f.CreateWorkspace(ctx, realFolder(t), "New", "")
	require.NoError(t, err)
	assert.Equal(t, "New", id)
	require.NoError(t, f.RemoveWorkspace(ctx, "there"))
	assert.Equal(t, `["New","here"]`, f.do("dsh.registry.workspaces.map(({id}) => id)"))

	f.do(`[dsh.store('a', {cwd: '/before'}), dsh.registry.headerOf('a'), dsh.store('a', {cwd: '/after'})]`)
	require.NoError(t, f.RereadHeaders(ctx, []string{"a"}))
	assert.Equal(t, `"/after"`, f.do(`dsh.registry.headerOf('a').cwd`))
	f.do(`delete dsh.registry.indexHeader`)
	requireUnavailable(t, f.RereadHeaders(ctx, []string{"a"}), "bridge-cannot-move")
}
