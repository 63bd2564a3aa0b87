package windowstest

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/capability/sample"
)

// spellings gives other ways to write an absolute path that has a drive letter.
func spellings(path string) []string {
	return []string{
		strings.ToLower(path), strings.ToUpper(filepath.ToSlash(path)) + "/", `\\?\` + path,
		filepath.Dir(path) + `/.\` + filepath.Base(path) + `\\`,
	}
}

func twoWorkspaces(t *testing.T) home {
	return newHome(t, t.TempDir(), sample.Spec{
		Workspaces:    []string{"Shop", "Blog"},
		Conversations: []talk{{ID: "cart", Creates: []string{"src/Cart.ts"}}, {ID: "post", Folder: "Blog"}},
	})
}

func TestEverySpellingIsTheSameHome(t *testing.T) {
	h := homeOf(t, talk{ID: "a", Snapshots: 1, SnapshotBytes: 10})
	before, all := h.logs(), append(spellings(h.path), h.path[2:], "HOME")
	h = h.startingIn(filepath.Dir(h.path))
	for i := 0; i < len(all); i += 2 {
		h.spelled(all[i]).do("delete", "a", "--to", "bin")
		assert.Empty(t, h.logs())
		h.spelled(all[i+1]).do("bin", "restore", "a")
		assert.Equal(t, before, h.logs())
	}
	h.requireSound()
}

func TestEverySpellingIsTheSameWorkspace(t *testing.T) {
	h := twoWorkspaces(t)
	for _, typed := range spellings(h.folder("Shop")) {
		assert.Equal(t, []string{"cart"}, h.ids("--workspace", typed), typed)
	}
	assert.Equal(t, []string{"cart"}, h.startingIn(strings.ToLower(h.folder("Shop"))).ids("--workspace", "."))

	require.NoError(t, os.RemoveAll(h.folder("Blog")))
	assert.Equal(t, []string{"post"}, h.ids("--workspace", strings.ToLower(filepath.ToSlash(h.folder("Blog")))), "its folder is gone")
}

// DSH compares a conversation's folder with its workspace's as text, so Keeper must write the spelling of the disk.
func TestAMoveRecordsTheFoldersOwnSpelling(t *testing.T) {
	h := twoWorkspaces(t)
	from, to := "Shop", "Blog"
	for i := range spellings(h.path) {
		h.do("move", "cart", "--to", spellings(h.folder(to))[i])
		moved := h.list()["cart"]
		assert.Equal(t, []string{h.folder(to), to}, []string{moved.Cwd, moved.Workspace})
		assert.FileExists(t, h.folder(to, "src", "Cart.ts"))
		assert.NoFileExists(t, h.folder(from, "src", "Cart.ts"))
		from, to = to, from
	}
	h.requireSound()
}

func TestARelinkRecordsTheFoldersOwnSpelling(t *testing.T) {
	h := twoWorkspaces(t)
	old := h.folder("Shop")
	// The first differs in case alone, so both of the conversation's places are one folder.
	for i, name := range []string{"SHOP", "Store", "Market"} {
		// Wine ignores a rename that changes only the case.
		require.NoError(t, errors.Join(os.Rename(old, old+"-"), os.Rename(old+"-", h.folder(name))))
		h.do("relink", spellings(old)[i], spellings(h.folder(name))[i])
		old = h.folder(name)
		relinked := h.list()["cart"]
		assert.Equal(t, old, relinked.Cwd)
		assert.NotEmpty(t, relinked.Workspace)
	}
	h.requireSound()
}

func TestAWorkspaceOnAnotherDrive(t *testing.T) {
	drive := os.Getenv("KEEPER_TEST_OTHER_DRIVE")
	if drive == "" {
		t.Skip("needs a folder on a second drive, named by KEEPER_TEST_OTHER_DRIVE")
	}
	h := twoWorkspaces(t)
	there, err := os.MkdirTemp(drive, "Blog")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(there) })
	require.NotEqual(t, filepath.VolumeName(h.path), filepath.VolumeName(there))

	h.do("relink", h.folder("Blog"), strings.ToLower(there))
	h.startingIn(there).do("move", "cart", "--to", there[2:])
	assert.FileExists(t, filepath.Join(there, "src", "Cart.ts"))
	assert.Equal(t, []string{"cart", "post"}, h.ids("--workspace", filepath.ToSlash(there)))
	moved := h.list()["cart"]
	assert.Equal(t, there, moved.Cwd)
	assert.Contains(t, moved.Log, `\sessions\--`+there[:1]+"-")
	h.requireSound()
}

func TestLongChinesePaths(t *testing.T) {
	root := filepath.Join(t.TempDir(), strings.Repeat(strings.Repeat("很长的文件夹 名称", 7)+`\`, 5))
	require.Greater(t, len([]rune(root)), windows.MAX_PATH)
	h := newHome(t, root, sample.Spec{
		Workspaces:    []string{"数据分析", "年度报告"},
		Conversations: []talk{{ID: "sales", Title: "销售数据", Creates: []string{"图表/一月.csv"}, Snapshots: 1, SnapshotBytes: 10}},
	})
	assert.Len(t, h.run("search", "销售数据").Hits, 1)
	h.do("archive", "sales")
	h.do("move", "sales", "--to", h.folder("年度报告"))
	created, before := h.folder("年度报告", "图表", "一月.csv"), h.logs()

	h.do("delete", "sales", "--to", "bin", "--with-files")
	assert.Empty(t, h.logs())
	assert.NoFileExists(t, created)
	h.do("bin", "restore", "sales")
	assert.Equal(t, before, h.logs())
	assert.FileExists(t, created)

	zip := filepath.Join(root, "备份.zip")
	h.run("export", "--all", "--out", zip)
	h.do("delete", "sales", "--to", "permanent")
	h.do("import", zip)
	back := h.list()["sales"]
	assert.Equal(t, conversation{ID: "sales", Title: "销售数据", Cwd: h.folder("年度报告"), Workspace: "年度报告", Log: back.Log, Archived: true}, back)
	h.requireSound()
}

func TestWhatIsTooLongToRecycleStaysInKeepersBin(t *testing.T) {
	root := filepath.Join(t.TempDir(), strings.Repeat("deep", 50))
	h := newHome(t, root, sample.Spec{Conversations: []talk{{ID: "a"}}})
	before := h.logs()
	assert.Contains(t, h.change("done", "delete", "a")[0].Reason, "too long for the Recycle Bin")
	h.do("bin", "restore", "a")
	assert.Equal(t, before, h.logs())
}
