package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATestIsConcurrentByItsGoroutinesItsHelpersOrItsSubject(t *testing.T) {
	files := map[string]*ast.File{}
	for path, source := range map[string]string{
		"dsh-keeper/backend/keeper/a_test.go": `
			func TestMain(m *testing.M) { go work() }
			func TestPlain(t *testing.T) { t.Parallel(); again() }
			func FuzzPlain(f *testing.F) {}
			func TestStatement(t *testing.T) { t.Run("", func(*testing.T) { go work() }) }
			func TestHelper(t *testing.T) { prepare() }`,
		"dsh-keeper/backend/keeper/b_test.go": `
			func again() { again() }
			func prepare() { f.serve(); prepare() }
			func (f *fixture) serve() { group.Go(work) }`,
		"dsh-keeper/backend/keeper/index_test.go": `func TestSubject(t *testing.T) {}`,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), path, "package p\n"+source, parser.SkipObjectResolution)
		require.NoError(t, err)
		files[path] = file
	}
	tests, concurrent := sortTests(files)
	assert.Equal(t, []string{"TestPlain", "FuzzPlain", "TestStatement", "TestHelper", "TestSubject"}, tests)
	assert.Equal(t, []string{"TestStatement", "TestHelper", "TestSubject"}, concurrent)
}
