package console

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSONBecomesASCIIWhereverAWriteCutsIt(t *testing.T) {
	for text, want := range map[string]string{
		`{"数":"é\\😀\n"}` + "\n":                       `{"\u6570":"\u00e9\\\ud83d\ude00\n"}` + "\n",
		"\"\xe6\x95\"":                                `"\ufffd\ufffd"`,
		`"` + strings.Repeat("据", flushBytes/3) + `"`: `"` + strings.Repeat(`\u636e`, flushBytes/3) + `"`,
	} {
		for _, size := range []int{1, 2, 3, 5, len(text)} {
			var out strings.Builder
			writer := &asciiWriter{out: &out}
			for piece := range slices.Chunk([]byte(text), size) {
				written, err := writer.Write(piece)
				require.NoError(t, err)
				require.Len(t, piece, written)
			}
			assert.Equal(t, want, out.String())
		}
	}
}
