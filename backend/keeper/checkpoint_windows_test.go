package keeper_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/windows"
)

// lock opens a file as Excel does, sharing it with nobody.
func (p project) lock(name string) (unlock func()) {
	path, err := windows.UTF16PtrFromString(p.at(name))
	p.must(err)
	handle, err := windows.CreateFile(path, windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0)
	p.must(err)
	return func() { p.must(windows.CloseHandle(handle)) }
}

func TestARewindOnWindowsCopesWithLockedReadOnlyAndCaseDifferingNames(t *testing.T) {
	t.Parallel()
	p := openProject(t, "Readme.md", "Src/main.go", "frozen", "thawed", "book.xlsx", "opened later")
	p.must(os.Chmod(p.at("thawed"), 0o444))
	start := p.tree()
	unlock := p.lock("book.xlsx")
	p.commands("a", 2, func() {
		for from, to := range map[string]string{"Readme.md": "README.MD", "Src": "src"} {
			p.must(os.Rename(p.at(from), p.at("between")))
			p.must(os.Rename(p.at("between"), p.at(to)))
		}
		p.must(os.Chmod(p.at("thawed"), 0o666))
		for _, name := range []string{"frozen", "thawed", "opened later"} {
			p.swap(name, "1", "one")
		}
		p.put("made", "")
		p.must(os.Chmod(p.at("made"), 0o444))
		p.must(os.Chmod(p.at("frozen"), 0o444))
	})
	unlock()
	wrecked := p.tree()

	unlock = p.lock("opened later")
	files, remarks := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{
		"Readme.md": restored, "README.MD": removed, "Src/main.go": restored, "src/main.go": removed,
		"frozen": restored, "thawed": restored, "made": removed, "opened later": "checkpoint impossible",
	}, files)
	assert.Contains(t, remarks, "checkpoint-left-out book.xlsx")
	unlock()

	keepsNewName := filesBackTo("a", 2)
	keepsNewName.Untick = []string{p.at("README.MD")}
	assert.Equal(t, "skipped: checkpoint-in-the-way", fileOutcomes(p.preview(keepsNewName).Items[0])["Readme.md"])

	plan := p.do(rewindTo("a", 2))
	assert.Equal(t, start, p.tree())
	p.do(undoing(plan.Undo))
	assert.Equal(t, wrecked, p.tree())
}
