package sessionlog

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestAnEndingIsReadNoFurtherBackThanItMustBe(t *testing.T) {
	noise := make([]byte, 3*firstWindowBytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	lines := []string{header}
	for seq, event := range []string{
		`"user/message","data":{"source":{"kind":"im"}}`, `"session/title","data":{"title":"First"}`,
		`"session/title","data":{"title":"Last"}`, fmt.Sprintf(`"some/noise","data":"%x"`, noise), `"turn/end"`,
	} {
		lines = append(lines, fmt.Sprintf(`{"seq":%d,"time":%d,"type":%s}`+"\n", seq, 10+seq, event))
	}
	for name, log := range map[string][]byte{"session.jsonl.zstd": framed(lines...), "session.jsonl": []byte(strings.Join(lines, ""))} {
		for after, want := range map[[2]int64]Summary{
			{2, 99}: {}, {1, 99}: {Title: "Last"}, {4, 11}: {Title: "Last"},
			{4, 0}: {Title: "Last", ActiveAt: 10, AskedAt: 10}, {-9, 99}: {Title: "Last", ActiveAt: 10, AskedAt: 10},
		} {
			path := writeLog(t, name, log)
			read := ReadEnding(path, after[0], after[1])
			require.NotNil(t, read, name, after)
			assert.Equal(t, want, read.Summary, name, after)
		}
		assert.Nil(t, ReadEnding(writeLog(t, name, log[:len(log)-5]), 4, 99), "%s, torn", name)

		file, err := fsx.Open(writeLog(t, name, log))
		require.NoError(t, err)
		last := LastFrame(file)
		require.NoError(t, file.Close())
		assert.True(t, last.Covers(3, 99), name)
		assert.False(t, last.Covers(2, 99), "%s: the cache may have missed the event before it", name)
		assert.False(t, last.Covers(3, 13), "%s: there may be activity before it", name)
	}
	assert.Nil(t, ReadEnding(writeLog(t, "session.jsonl.zstd", framed(header, strings.Repeat(lines[5], maxEndingBytes/30))), 4, 99), "too much text")
}
