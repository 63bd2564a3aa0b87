package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnExportSaysWhatItHolds(t *testing.T) {
	s := newShell(t)
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"export --all --out a.zip": "Snapshots are left out", "export --all --with-snapshots --out b.zip": "whole project files",
	} {
		status, _, stderr := s.run(line)
		assert.Zero(t, status)
		assert.Contains(t, stderr, want)
	}
}
