package fsx

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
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
