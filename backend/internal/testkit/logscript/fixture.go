package logscript

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/event"
)

// Fixture gives the lines of one of DSH's own test logs as DSH would store them. The fixtures have no numbers or
// times, one has no depth, and stand-ins take the place of the folder and the tools.
func Fixture(t testing.TB, path string) []string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	filled := strings.NewReplacer("{{cwd}}", "/work", `"{{tools}}"`, `[{"name":"read","description":"Reads.","parameters":{}}]`).Replace(string(text))
	lines, seq := strings.Split(strings.TrimSpace(filled), "\n"), 0
	if !gjson.Get(lines[0], "delegationDepth").Exists() {
		lines[0], _ = sjson.Set(lines[0], "delegationDepth", 0)
	}
	for at, line := range lines[1:] {
		kind, suffix := event.Type([]byte(line)), ""
		if event.IsPacked(kind) {
			suffix = "0"
		}
		_, count := event.Numbering(kind, []byte(line))
		line, _ = sjson.Set(line, "seq"+suffix, seq)
		lines[at+1], _ = sjson.Set(line, "time"+suffix, 1+seq)
		seq += count
	}
	return lines
}
