package fsx

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClutterIsOnlyWhatFileManagersMake(t *testing.T) {
	for _, path := range []string{".DS_Store", "1/history-file/Thumbs.db", "Desktop.ini", "__MACOSX/entries/x", "1/._session.jsonl"} {
		assert.True(t, IsClutter(path), path)
	}
	for _, path := range []string{".", "session.jsonl", "f1-desktop.ini", "Thumbs.db.bak", ".env", "_x"} {
		assert.False(t, IsClutter(path), path)
	}
}
