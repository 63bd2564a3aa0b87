package bin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnyTitleGivesAShortFolderNameThatWindowsAccepts(t *testing.T) {
	for title, want := range map[string]string{
		`a/b\c: "d"?`: "a b c d", "NUL.txt": "NUL txt", "..\n\u202eend.": "end", "...": "",
		strings.Repeat("数", 99): strings.Repeat("数", 40),
	} {
		id, folder := NewName(title)
		assert.Equal(t, strings.TrimSpace(want+" "+id), folder)
	}
}

func TestAConversationsIDMeansItsOwnEntryRatherThanItsSnapshots(t *testing.T) {
	entry := func(name string, kind Kind) *Entry {
		return &Entry{Manifest: Manifest{Entry: name, ID: "a", Kind: kind}}
	}
	found, err := Find([]*Entry{entry("1", Snapshots), entry("2", Conversation)}, "a")
	if assert.NoError(t, err) {
		assert.Equal(t, "2", found.Entry)
	}
	_, err = Find([]*Entry{entry("1", Snapshots), entry("2", Snapshots)}, "a")
	assert.ErrorContains(t, err, "1, 2")
}
