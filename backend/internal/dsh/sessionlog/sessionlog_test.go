package sessionlog

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

const header = `{"type":"session","version":0,"id":"a","createdAt":5,"cwd":"/p"}` + "\n"

func framed(batches ...string) (log []byte) {
	for _, batch := range batches {
		log = AppendFrame(log, []byte(batch))
	}
	return log
}

func writeLog(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func linesOf(t *testing.T, path string, from Cursor) (text string, end End, err error) {
	end, err = Scan(t.Context(), path, from, func(line []byte) error {
		text += string(line) + "\n"
		return nil
	})
	return text, end, err
}

func TestOnlyDSHsOwnNamesAreLogs(t *testing.T) {
	for _, name := range []Name{{}, {0, true}, {4, true}, {12, false}} {
		parsed, isLog := ParseName(name.String())
		assert.True(t, isLog)
		assert.Equal(t, name, parsed)
	}
	for _, file := range []string{"session.v0.jsonl", "session.v04.jsonl", "session.v.jsonl", "session.v1a1.jsonl", "session.zstd", "session", "Session.jsonl", "session.v4.jsonl.zstd.ab.tmp"} {
		_, isLog := ParseName(file)
		assert.False(t, isLog, file)
	}
}

func TestAHeaderFaultSaysWhetherItStopsDSH(t *testing.T) {
	for name, c := range map[string]struct {
		log  []byte
		code string
		stop bool
	}{
		"empty":        {nil, "log-no-header", false},
		"torn":         {framed(header)[:20], "log-no-header", false},
		"not a header": {framed("{}\n"), "log-no-header", false},
		"plain text":   {[]byte(header), "log-not-zstd", true},
		"shared frame": {framed(header + "{}\n"), "log-first-frame", true},
		"retired key":  {framed(strings.Replace(header, `"cwd"`, `"sandboxMode"`, 1)), "log-retired-keys", true},
	} {
		_, fault := ReadHeader(writeLog(t, "session.jsonl.zstd", c.log))
		require.NotNil(t, fault, name)
		assert.Equal(t, []any{c.code, c.stop}, []any{fault.Why.Code, fault.StopsDSH}, name)
	}
}

func TestALogCutAnywhereIsTornNotDamagedAndResumesWhereItWasWhole(t *testing.T) {
	random, batches := rand.New(rand.NewPCG(7, 7)), []string{header}
	for range 5 {
		batches = append(batches, strings.Repeat(fmt.Sprintf("{\"n\":%d}\n", random.Uint64()), 1+random.IntN(3)))
	}
	text := strings.Join(batches, "")
	for name, log := range map[string][]byte{"session.jsonl.zstd": framed(batches...), "session.jsonl": []byte(text)} {
		path := writeLog(t, name, nil)
		for cut := range len(log) + 1 {
			require.NoError(t, os.WriteFile(path, log[:cut], 0o600))
			first, end, err := linesOf(t, path, Cursor{})
			require.NoError(t, err, "cut at %d", cut)
			require.True(t, strings.HasPrefix(text, first))
			require.Equal(t, end.Cursor.Offset != int64(cut), end.Torn, "cut at %d", cut)

			require.NoError(t, os.WriteFile(path, log, 0o600))
			require.True(t, end.Cursor.Fits(path))
			rest, _, err := linesOf(t, path, end.Cursor)
			require.NoError(t, err)
			require.True(t, strings.HasSuffix(text, rest))
			require.GreaterOrEqual(t, len(first)+len(rest), len(text), "cut at %d", cut)
		}
	}
}

func TestDamageInTheMiddleIsAnErrorThatSaysWhere(t *testing.T) {
	sound, flipped := framed(header), framed(`{"type":"turn/start"}`+"\n")
	flipped[len(flipped)-1] ^= 1
	for name, damage := range map[string][]byte{"checksum": flipped, "half a line": framed(`{"type"`), "no frame": []byte("some stray bytes here")} {
		_, _, err := linesOf(t, writeLog(t, "session.jsonl.zstd", append(append(framed(header), damage...), framed("{}\n")...)), Cursor{})
		require.Error(t, err, name)
		assert.Equal(t, "log-damaged", wording.Of(err).Code, name)
		assert.Equal(t, fmt.Sprint(len(sound)), wording.Of(err).Values["offset"], name)
	}
	_, err := ReadLoosely(t.Context(), writeLog(t, "session.jsonl.zstd", append(append(framed(header), flipped...), framed("{}\n")...)),
		func([]byte) error { return nil })
	assert.Equal(t, fmt.Sprint(len(sound)), wording.Of(err).Values["offset"], "the decoder has read past the damage")
}

func TestASummaryCountsHumanPromptsOnlyAndStartsOverWhenTheLogIsReplaced(t *testing.T) {
	path := writeLog(t, "session.jsonl.zstd", framed(header, `{"type":"turn/start"}
{"type":"user/message","time":10,"data":{"source":{"kind":"user"}}}
{"type":"user/message","time":20,"data":{"source":{"kind":"plugin"}}}
{"type":"some/future-event"}
{"type":"session/title","data":{"title":"First"}}
`))
	summary, err := Summarize(t.Context(), path, Summary{})
	require.NoError(t, err)
	assert.Equal(t, Summary{Title: "First", Started: true, TurnOpen: true, LastPromptAt: 10, ActiveAt: 10, AskedAt: 10, End: summary.End}, summary)

	require.NoError(t, os.WriteFile(path, framed(header), 0o600))
	summary, err = Summarize(t.Context(), path, summary)
	require.NoError(t, err)
	assert.Equal(t, Summary{End: summary.End}, summary)
}

func TestEverySampleLogReadsPlainAndCompressed(t *testing.T) {
	logs, err := filepath.Glob(filepath.Join(dshtest.Shared(t, "samples"), "v*", "*", "*.jsonl"))
	require.NoError(t, err)
	require.NotEmpty(t, logs)
	for _, path := range logs {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		first, events, _ := strings.Cut(string(text), "\n")
		for _, variant := range []string{path, writeLog(t, "session.jsonl.zstd", framed(first+"\n", events))} {
			header, fault := ReadHeader(variant)
			require.Nil(t, fault, path)
			assert.Contains(t, filepath.ToSlash(path), fmt.Sprintf("/v%d/", header.Version))
			summary, err := Summarize(t.Context(), variant, Summary{})
			require.NoError(t, err, path)
			assert.True(t, summary.Started && !summary.End.Torn, path)
		}
	}
}

func TestNoReaderPassesOnALineThatIsTooDeep(t *testing.T) {
	deep := `{"type":"session","id":"a","x":` + strings.Repeat("[", fsx.MaxDepth) + strings.Repeat("]", fsx.MaxDepth) + "}\n"
	events := "{}\n" + deep + "[]\n"
	for name, log := range map[string][]byte{"session.jsonl.zstd": framed(header, events), "session.jsonl": []byte(header + events)} {
		path := writeLog(t, name, log)
		text, _, err := linesOf(t, path, Cursor{})
		assert.Equal(t, []any{header + "{}\n", fsx.TooDeep(path)}, []any{text, err})

		text = ""
		_, err = ReadLoosely(t.Context(), path, func(line []byte) error { text += string(line) + "\n"; return nil })
		assert.Equal(t, []any{header + "{}\n", fsx.TooDeep(path)}, []any{text, err})

		text = ""
		_, err = Salvage(t.Context(), path, Cursor{}, func(line []byte, _ Place) { text += string(line) + "\n" })
		assert.Equal(t, []any{header + "{}\n[]\n", fsx.TooDeep(path)}, []any{text, err})
	}
	path := writeLog(t, "session.jsonl.zstd", framed(deep))
	_, fault := ReadHeader(path)
	assert.Equal(t, &Fault{Why: fsx.TooDeep(path)}, fault)
}

func TestACopysNameTellsItsFormatAndEncoding(t *testing.T) {
	for file, want := range map[string]Name{
		"session.v4 (conflicted copy).jsonl.zstd":                 {4, true},
		"session (conflicted copy 2026-01-02 101010).v3.jsonl":    {3, false},
		"session.v4.sync-conflict-20260102-101010-V2BCDEF.jsonl":  {4, false},
		"session.v12.jsonl-DESKTOP-V2.zstd":                       {12, true},
		"session.jsonl (Ann's conflicted copy 2026-01-02 2).zstd": {0, true},
	} {
		name, isCopy := ParseCopyName(file)
		assert.Equal(t, []any{want, true}, []any{name, isCopy}, file)
	}
	for _, file := range []string{"session.v4.jsonl.zstd", "session.v4.jsonl.zstd.ab.tmp", "._session.jsonl.zstd", "~syncthing~session.jsonl.zstd.tmp", "session.lock", "notes.jsonl"} {
		_, isCopy := ParseCopyName(file)
		assert.False(t, isCopy, file)
	}
}

func TestFramesAndLinesOfAnySizeReadAlikeAndKeepTheirChecksums(t *testing.T) {
	for _, size := range []int{1, smallTextBytes - 1, smallTextBytes, hugeLineBytes + 3*bufferBytes} {
		line := strings.Repeat("x", size) + "\n"
		log := framed(header, line, "last\n")
		text, end, err := linesOf(t, writeLog(t, "session.jsonl.zstd", log), Cursor{})
		require.NoError(t, err, size)
		assert.Zero(t, strings.Compare(header+line+"last\n", text), size)
		assert.Equal(t, int64(len(log)), end.Cursor.Offset, size)

		log[len(framed(header, line))-1]++
		_, end, err = linesOf(t, writeLog(t, "session.jsonl.zstd", log), Cursor{})
		assert.Equal(t, "log-damaged", wording.Of(err).Code, size)
		assert.Equal(t, int64(len(framed(header))), end.Cursor.Offset, size)
	}
}

func TestALooseReadRecoversAFrameThatLacksOnlyItsChecksum(t *testing.T) {
	for _, last := range []string{"{}\n[]\n", strings.Repeat(`{"type":"compresses well"}`+"\n", 99)} {
		log := framed(header, last)
		for cut := 1; cut < len(framed(last)); cut++ {
			text := ""
			_, err := ReadLoosely(t.Context(), writeLog(t, "session.jsonl.zstd", log[:len(log)-cut]), func(line []byte) error { text += string(line) + "\n"; return nil })
			require.NoError(t, err, cut)
			assert.Equal(t, header+map[bool]string{true: last}[cut <= checksumSize], text, cut)
		}
	}
}
