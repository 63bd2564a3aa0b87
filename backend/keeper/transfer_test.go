package keeper_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

func (f *fixture) export(ids ...string) string {
	f.t.Helper()
	out := filepath.Join(tempDir(f.t), "备份.zip")
	plan, err := f.Transfer.Export(f.t.Context(), transfer.ExportRequest{IDs: ids, All: ids == nil, Out: out, WithSnapshots: true}, nil)
	require.NoError(f.t, err)
	for _, item := range plan.Items {
		require.Equal(f.t, "done", item.Status, item.Why)
	}
	return out
}

func importOf(zip string) asked { return asked{Action: "import", Source: zip} }

func membersOf(t *testing.T, path string) map[string][]byte {
	reader, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer reader.Close()
	members := map[string][]byte{}
	for _, file := range reader.File {
		members[file.Name], err = fs.ReadFile(reader, file.Name)
		require.NoError(t, err)
	}
	return members
}

func zipOf(t *testing.T, members map[string][]byte, extra *zip.FileHeader) string {
	var text bytes.Buffer
	writer := zip.NewWriter(&text)
	for name, data := range members {
		member, err := writer.Create(name)
		require.NoError(t, err)
		_, _ = member.Write(data)
	}
	if extra != nil {
		_, err := writer.CreateRaw(extra)
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	path := filepath.Join(tempDir(t), "made.zip")
	require.NoError(t, os.WriteFile(path, text.Bytes(), 0o600))
	return path
}

// withMember replaces or adds a member, and its checksums too, as someone would who builds a zip by hand.
func withMember(t *testing.T, members map[string][]byte, name string, data []byte) {
	set := func(document, key string) {
		sum := map[string]any{"bytes": len(data), "sha256": fmt.Sprintf("%x", sha256.Sum256(data))}
		text, err := sjson.SetBytes(members[document], "files."+strings.ReplaceAll(key, ".", `\.`), sum)
		require.NoError(t, err)
		members[document] = text
	}
	members[name] = data
	set("export.json", name)
	if inEntry, inside := strings.CutPrefix(name, "entries/1/"); inside && inEntry != "manifest.json" {
		set("entries/1/manifest.json", inEntry)
		withMember(t, members, "entries/1/manifest.json", members["entries/1/manifest.json"])
	}
}

// cite adds a message with this picture to a log.
func (f *fixture) cite(id, hash string) {
	log := f.row(id).Log
	fold, _, err := surface.Read(f.t.Context(), log)
	require.NoError(f.t, err)
	line := fmt.Appendf(nil, `{"type":"user/message","seq":%d,"time":1,"surfaceOp":"append","data":{"id":"picture","role":"user",`+
		`"source":{"kind":"user"},"content":[{"type":"image","attachment":{"attachmentId":"sha256:%s"}}]}}`+"\n", fold.NextSeq(), hash)
	f.write(log, string(sessionlog.AppendFrame([]byte(f.read(log)), line)))
}

func TestDSHContinuesWhatWasImportedIntoAnEmptyHome(t *testing.T) {
	t.Parallel()
	source, dsh, ids := writtenByDSH(t)
	dsh.Stop()
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	hash := fmt.Sprintf("%x", sha256.Sum256(picture.Bytes()))
	cited, uncited := "attachments/v1/objects/"+hash[:2]+"/"+hash, "attachments/v1/objects/00/"+strings.Repeat("0", 64)
	source.write(source.home.Join(cited), picture.String())
	source.write(source.home.Join(uncited), base64.StdEncoding.EncodeToString(picture.Bytes()))
	source.write(source.home.Join(".credentials.yaml"), "secret")
	source.write(filepath.Join(source.dir(ids[1]), "history-file", "blobs", "kept"), "old bytes")
	source.cite(ids[3], hash)
	source.reopen()
	source.do(archive(ids[2]))
	_, err := source.Marks.Set(t.Context(), "favorite", ids[:1])
	require.NoError(t, err)
	exported := source.export()
	for name := range membersOf(t, exported) {
		assert.True(t, name == "export.json" || name == cited || strings.HasPrefix(name, "entries/"), name)
	}

	for _, state := range []string{"stopped", "bridged"} {
		t.Run(state, func(t *testing.T) {
			f, request := openHome(t, tempDir(t)), importOf(exported)
			request.Folder = tempDir(t)
			var dsh *dshtest.DSH
			if state == "bridged" {
				dsh = f.startBridgedDSH()
			}
			f.do(request)
			if dsh == nil {
				dsh = f.startDSH()
			}
			f.agreesWith(dsh)
			assert.ElementsMatch(t, source.all(), f.all())
			require.Len(t, dsh.Workspaces().Items, 1)
			assert.Subset(t, dsh.Workspaces().Items[0].SessionIDs, ids)
			assert.Equal(t, []string{ids[2]}, dsh.Workspaces().Archived)
			assert.Equal(t, "Hello", listedBy(dsh, ids[1]).Title)
			assert.True(t, f.row(ids[0]).Favorite)
			assert.Equal(t, picture.String(), f.read(f.home.Join(cited)))
			assert.Equal(t, "old bytes", f.read(filepath.Join(f.dir(ids[1]), "history-file", "blobs", "kept")))
			continuesIn(t, dsh, ids[1], request.Folder)

			for _, item := range f.apply(request).Items {
				assert.Equal(t, "restore-present", item.Why.Code)
			}
			dsh.Stop()
			f.bootsAndAgrees()
		})
	}
}

func TestAnImportMapsTheFoldersOfAnotherSystem(t *testing.T) {
	t.Parallel()
	source := open(t, talk{ID: "a"})
	const windows = `C:\Users\A\Projects\Shop`
	old := source.dir("a")
	require.NoError(t, moves.Copy(fsx.Direct, old, source.home.SessionFolder(windows, "a"), "a", moves.Move{From: windows, To: windows}))
	require.NoError(t, os.RemoveAll(old))
	source.reopen()
	exported, f := source.export("a"), open(t, talk{ID: "b"})
	folders, err := transfer.Folders(exported)
	require.NoError(t, err)
	assert.Equal(t, []transfer.Folder{{Path: windows, Conversations: 1}}, folders)

	request := importOf(exported)
	f.expect(request, outcomes{"a": "skipped: import-unmapped"})
	f.write(f.folder("Shop/README"), "")
	request.Folders = map[string]string{"c:/users/a/projects/": f.folder("")}
	f.do(request)
	assert.Equal(t, []string{f.folder("Shop"), "Shop"}, []string{*f.row("a").Cwd, *f.row("a").Workspace})
	history, err := moves.Read(f.dir("a"))
	require.NoError(t, err)
	assert.Equal(t, f.folder("Shop/src/Cart.ts"), history.Locate(`c:\users\A\projects\shop\src\Cart.ts`, 1))
	f.bootsAndAgrees()
}

func TestABadZipIsRefusedWithNothingWritten(t *testing.T) {
	t.Parallel()
	const log, manifest = "entries/1/1/session.jsonl.zstd", "entries/1/manifest.json"
	source := open(t, talk{ID: "a"}, talk{ID: "b"})
	exported := source.export("a")
	link := &zip.FileHeader{Name: "entries/1/1/link"}
	link.SetMode(fs.ModeSymlink | 0o777)
	citing := func(name string) func(map[string][]byte) {
		return func(members map[string][]byte) {
			withMember(t, members, name, []byte("planted"))
			text, _ := sjson.SetBytes(members[manifest], "attachments", []string{name})
			withMember(t, members, manifest, text)
		}
	}
	cut := filepath.Join(tempDir(t), "cut.zip")
	source.write(cut, source.read(exported)[:600])

	f := openHome(t, tempDir(t))
	for name, c := range map[string]struct {
		spoil func(map[string][]byte)
		extra *zip.FileHeader
		code  string
	}{
		"cut":          {code: "import-damaged"},
		"foreign":      {spoil: func(m map[string][]byte) { delete(m, "export.json") }, code: "import-foreign"},
		"newer":        {spoil: func(m map[string][]byte) { m["export.json"] = []byte(`{"version":2,"files":7}`) }, code: "file-too-new"},
		"changed byte": {spoil: func(m map[string][]byte) { m[log][40]++ }, code: "import-altered"},
		"lost log":     {spoil: func(m map[string][]byte) { delete(m, log) }, code: "import-altered"},
		"parent":       {extra: &zip.FileHeader{Name: "entries/../../outside"}, code: "import-escapes"},
		"absolute":     {extra: &zip.FileHeader{Name: "/outside"}, code: "import-escapes"},
		"backslashes":  {extra: &zip.FileHeader{Name: `entries\..\..\outside`}, code: "import-escapes"},
		"drive":        {extra: &zip.FileHeader{Name: "C:/outside"}, code: "import-escapes"},
		"link":         {extra: link, code: "import-link"},
		"huge":         {extra: &zip.FileHeader{Name: "huge", UncompressedSize64: 65 << 30}, code: "file-too-large"},
		"settings":     {spoil: citing("cordis.patch.yml"), code: "import-altered"},
		"wrong hash":   {spoil: citing("attachments/v1/objects/00/" + strings.Repeat("0", 64)), code: "import-altered"},
	} {
		members, path := membersOf(t, exported), cut
		if c.spoil != nil {
			c.spoil(members)
		}
		if name != "cut" {
			path = zipOf(t, members, c.extra)
		}
		_, err := f.Apply(t.Context(), importOf(path), nil)
		require.Error(t, err, name)
		assert.Equal(t, c.code, wording.Of(err).Code, name)
		assert.NotRegexp(t, "[a-z]+ [a-z]+ [a-z]+", wording.Of(err).In(wording.Chinese), name)
		assert.Empty(t, f.dshFiles(), name)
	}

	members := membersOf(t, exported)
	withMember(t, members, log, []byte(source.read(source.row("b").Log)))
	f.expect(importOf(zipOf(t, members, nil)), outcomes{"a": "skipped: log-other-id"})
	assert.Empty(t, f.dshFiles())
	f.do(importOf(zipOf(t, membersOf(t, exported), nil)))
}

func TestAnExportReplacesNoFileUnaskedAndFollowsNoLink(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "linked"})
	for out, code := range map[string]string{
		f.export("a"): "export-exists", filepath.Join(f.dir("a"), "x.zip"): "export-into-home", f.folder("nowhere/x.zip"): "no-such-folder",
		t.TempDir(): "export-is-folder", f.folder("new") + string(filepath.Separator): "export-is-folder",
	} {
		_, err := f.Transfer.Export(t.Context(), transfer.ExportRequest{All: true, Out: out}, nil)
		assert.Equal(t, code, wording.Of(err).Code)
	}
	if os.Symlink(f.home.Registry(), filepath.Join(f.dir("linked"), "link")) != nil {
		t.Skip("this user may not make links")
	}
	plan, err := f.Transfer.Export(t.Context(), transfer.ExportRequest{All: true, Out: f.folder("all.zip"), WithSnapshots: true}, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes{"a": "done", "linked": "skipped: path-is-link"}, outcomesOf(plan.Items))
}

func TestAnExportLeavesOutWhatWouldSpoilTheImport(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "cut"}, talk{ID: "lost"}, talk{ID: "odd"})
	want, ids := outcomes{"cut": "done: export-attachment", "lost": "done: export-attachment"}, []string{"cut", "lost"}
	// No name on Windows holds a backslash.
	if runtime.GOOS != "windows" {
		f.write(filepath.Join(f.dir("odd"), `a\b.txt`), "mine")
		want["odd"], ids = "skipped: export-bad-name", append(ids, "odd")
	}
	for id, hash := range map[string]string{"cut": strings.Repeat("a", 64), "lost": strings.Repeat("b", 64)} {
		f.cite(id, hash)
	}
	f.write(f.home.Join("attachments/v1/objects/aa/"+strings.Repeat("a", 64)), "the start of it")
	f.reopen()
	out := filepath.Join(tempDir(t), "backup.zip")
	plan, err := f.Transfer.Export(t.Context(), transfer.ExportRequest{IDs: ids, Out: out, WithSnapshots: true}, nil)
	require.NoError(t, err)
	results := outcomes{}
	for _, item := range plan.Items {
		results[item.ID] = item.Status + ": " + item.Why.Code
	}
	assert.Equal(t, want, results)
	openHome(t, tempDir(t)).expect(importOf(out), outcomes{"cut": "done: import-into", "lost": "done: import-into"})
}
