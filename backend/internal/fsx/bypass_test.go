package fsx_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var writesToDisk = regexp.MustCompile(`^(` +
	`os\.(Chmod|Chown|Chtimes|CopyFS|Create|CreateTemp|Lchown|Link|Mkdir\w*|OpenFile|OpenRoot|Remove|RemoveAll|Rename|Symlink|Truncate|WriteFile)|` +
	`(syscall|unix|windows)\.(Creat|CreateDirectory|CreateHardLink|DeleteFile|Link\w*|Mkdir\w*|MoveFile\w*|RemoveDirectory|Rename\w*|Rmdir|Truncate|Unlink\w*)|` +
	`ioutil\.\w+|sql\.Open)$`)

// mayWrite gives the reason why a package or file needs no hook, by the start of its path below backend/.
var mayWrite = map[string]string{
	"internal/fsx/":               "it is the hook",
	"internal/store/index/":       "the index is rebuilt when it is damaged",
	"internal/system/recycle/":    "the system's bin has its own records, and a safety copy counts only after a rename",
	"internal/capability/sample/": "it makes new homes",
	"keeper/open.go":              "it makes and removes the sample home",
	"internal/system/chime/":      "it plays a temporary file",
	"internal/system/console/":    "it opens the console",
	"internal/system/scratch/":    "it makes a temporary folder, whose loss costs nothing",
	"internal/system/instance/":   "it makes and removes the socket, which is no data",
	"internal/testkit/":           "no part of the product",
}

func TestNoWriteGoesRoundTheHook(t *testing.T) {
	backend, found := os.DirFS("../.."), 0
	require.NoError(t, fs.WalkDir(backend, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(backend, path)
		if err != nil {
			return err
		}
		for _, call := range writesIn(t, source) {
			found++
			assert.True(t, isExempt(path), "%s uses %s: write through fsx, or give mayWrite the reason", path, call)
		}
		return nil
	}))
	assert.NotZero(t, found, "fsx's own writes must be seen")
}

func writesIn(t *testing.T, source []byte) (calls []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	require.NoError(t, err)
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if from, ok := selector.X.(*ast.Ident); ok && writesToDisk.MatchString(from.Name+"."+selector.Sel.Name) {
				calls = append(calls, from.Name+"."+selector.Sel.Name)
			}
		}
	}
	return calls
}

func isExempt(path string) bool {
	for start := range mayWrite {
		if strings.HasPrefix(path, start) {
			return true
		}
	}
	return false
}
