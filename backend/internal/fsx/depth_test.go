package fsx

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestTooDeepIsToldFromNotJSON(t *testing.T) {
	brackets := strings.Repeat("[{", MaxDepth)
	for name, c := range map[string]struct {
		text        string
		valid, deep bool
	}{
		"at the limit":             {nested(MaxDepth), true, false},
		"one past it":              {nested(MaxDepth + 1), false, true},
		"objects":                  {strings.Repeat(`{"a":`, MaxDepth+1) + "1" + strings.Repeat("}", MaxDepth+1), false, true},
		"never closed":             {strings.Repeat("[", 8_000_000), false, true},
		"wide":                     {"[" + strings.Repeat("[],", 2*MaxDepth) + "1]", true, false},
		"brackets in a string":     {`["\"` + brackets + `"]`, true, false},
		"after a final backslash":  {`["\\",` + nested(MaxDepth) + "]", false, true},
		"closers in a string hide": {strings.Repeat(`["]",`, MaxDepth+1), false, true},
		"cut short":                {`{"a":"` + brackets, false, false},
	} {
		text := []byte(c.text)
		assert.Equal(t, []bool{c.valid, c.valid, c.deep}, []bool{IsJSON(text), json.Valid(text), IsTooDeep(text)}, name)
	}
}

func TestAFileThatIsTooDeepIsRefusedByThatName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "deep.json")
	require.NoError(t, os.WriteFile(path, []byte(nested(MaxDepth+1)), 0o600))
	_, err := ReadVersioned(path, 1, new(any))
	assert.Equal(t, TooDeep(path), err)
}
