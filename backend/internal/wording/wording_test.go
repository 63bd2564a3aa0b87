package wording

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBothLanguagesHaveEverySentenceWithTheSameValues(t *testing.T) {
	values := func(language string) map[string][]string {
		all := map[string][]string{}
		for code, sentence := range sentences()[language] {
			all[code] = slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(sentence, -1))))
		}
		return all
	}
	assert.Equal(t, values(English), values(Chinese))
}

func TestEveryCodeInTheSourceHasASentence(t *testing.T) {
	backend, used, count := os.DirFS("../.."), regexp.MustCompile(`wording\.New\("([a-z0-9-]+)"[,)]`), 0
	require.NoError(t, fs.WalkDir(backend, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(backend, path)
		for _, match := range used.FindAllStringSubmatch(string(source), -1) {
			_, known := sentences()[English][match[1]]
			assert.True(t, known, "%s in %s", match[1], path)
			count++
		}
		return err
	}))
	assert.Positive(t, count)
}

func TestAValueIsNeverReadAsAPlaceholderAndACauseFollows(t *testing.T) {
	reason := New("restore-taken", "path", "{{path}}").Because(&fs.PathError{Path: "b", Err: fs.ErrNotExist})
	assert.Equal(t, "{{path}} exists, and a restore never overwrites. b does not exist.", reason.Error())
}
