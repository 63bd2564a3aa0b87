package fsx

import (
	"cmp"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEverySpellingOfAPathIntoWSLIsRecognised(t *testing.T) {
	links := map[string]string{`Z:\home\me\.dsh`: `\\wsl.localhost\Ubuntu\home\me\.dsh`, `C:\Users\me\.dsh`: `\\wsl$\Debian\root\.dsh`}
	for path, want := range map[string]bool{
		`\\wsl$\Ubuntu\home\me\.dsh`: true, `\\WSL.LocalHost\Ubuntu-24.04\root`: true, `//wsl$/Ubuntu/home`: true,
		`\\?\UNC\wsl$\Ubuntu\home`: true, `\\.\unc\wsl.localhost\Ubuntu`: true, `Z:\home\me\.dsh`: true, `C:\Users\me\.dsh`: true,
		`\\wsl\share\.dsh`: false, `\\wsl.localhost.example\share`: false, `\\server\wsl$\.dsh`: false, `C:\wsl$\.dsh`: false, `\wsl$\x`: false,
	} {
		assert.Equal(t, want, leadsIntoWSL(path, func(path string) string { return cmp.Or(links[path], path) }), path)
	}
}

func TestAForbiddenFolderTakesNoChangeAndItsNeighbourDoes(t *testing.T) {
	root := filepath.Join(t.TempDir(), "home")
	kept, writer := filepath.Join(root, "kept"), Direct.Forbid(root, ErrInWSL)
	require.NoError(t, Direct.WriteFile(kept, nil))

	require.ErrorIs(t, writer.WriteFile(filepath.Join(root, "keeper", "new"), nil), ErrInWSL)
	require.ErrorIs(t, writer.Remove(kept), ErrInWSL)
	assert.Equal(t, 1, Measure(root).Files)
	assert.NoError(t, writer.WriteFile(filepath.Join(root+"2", "new"), nil))
}
