package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRenameTagAndNoteByCommand(t *testing.T) {
	s := newShell(t)
	const row = `conversations.#(id=="session-aa1").[title,tags,note]`
	old := s.json("list", row)
	assert.Equal(t, `[[],null]`, old.Get("[1,2]").Raw)
	assert.Equal(t, `["planned","新名字"]`, s.json("rename aa1 新名字", "items.0.[status,title]").Raw)
	assert.Equal(t, old.Raw, s.json("list", row).Raw)

	for _, line := range []string{"rename aa1 新名字 --yes", "tag aa1 Bug ui later", "untag aa1 LATER", "tag aa2 bug", "note aa1 a\x1b[2Jb"} {
		assert.Equal(t, "done", s.json(line, "items.0.status").Str, line)
	}
	assert.Equal(t, `["新名字",["Bug","ui"],"a\u001b[2Jb"]`, s.json("list", row).Raw)
	assert.EqualValues(t, 2, s.json("list --tag bug", "conversations.#").Int())
	assert.Equal(t, `["session-aa1"]`, s.json("list --tag bug --tag ui", "conversations.#.id").Raw)
	for line, want := range map[string]string{
		"list": "#Bug, #ui, note", "show aa1": "  Tags: Bug, ui\n  Note:\n    a[2Jb\n", "search 2Jb": "a [2Jb", "__complete tag aa2 u": "ui",
	} {
		_, stdout, _ := s.run(line)
		assert.Contains(t, stdout, want, line)
		assert.NotContains(t, stdout, "\x1b", line)
	}

	s.json("note aa1 --clear", "")
	assert.Equal(t, "null", s.json("list", row).Get("2").Raw)
	for line, want := range map[string]int{"note aa1": exitUsage, "note aa1 x --clear": exitUsage, "tag aa1": exitUsage, "rename aa1 a b": exitUsage, "tag none x": exitError} {
		status, _, _ := s.run(line)
		assert.Equal(t, want, status, line)
	}
}
