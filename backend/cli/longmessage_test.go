package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/logscript"
)

func TestAVeryLongMessageIsShownAndSearchedWhole(t *testing.T) {
	s, cwd := newShell(t), t.TempDir()
	// The word lies across the end of the first part that the index takes.
	prompt := strings.Repeat("文", 1<<20/3) + "Straddling " + strings.Repeat("a \"line\" <b>\n", 10_000) + "`\x1b`` farthest"
	reply := strings.Repeat("# 回答\n", 150_000) + "PASSWORD=hunter22 finally"
	logscript.New(t, filepath.Join(layout.Home{Dir: s.home}.SessionFolder(cwd, "long"), "session.jsonl.zstd"), "long", cwd).
		Turn(prompt).Reply("", reply).End("completed").Flush()

	turn := s.json("show long", "turns.0")
	// Equal would print megabytes.
	assert.Zero(t, strings.Compare(prompt, turn.Get("prompts.0.text").Str))
	assert.Zero(t, strings.Compare(reply, turn.Get("reply").Str))

	printable := strings.ReplaceAll(prompt, "\x1b", "")
	for line, wanted := range map[string][]string{
		"show long":            {"\n    " + strings.ReplaceAll(printable, "\n", "\n    ") + "\n  Reply:\n    # 回答\n    #"},
		"show long --markdown": {"\n> ````\n> " + strings.ReplaceAll(printable, "\n", "\n> ") + "\n> ````\n", "\n```\n" + strings.Replace(reply, "hunter22", "•••", 1) + "\n```\n"},
	} {
		status, stdout, _ := s.run(line)
		require.Zero(t, status, line)
		for _, part := range wanted {
			assert.Equal(t, 1, strings.Count(stdout, part), line)
		}
	}
	for _, word := range []string{"straddling", "farthest", "finally"} {
		assert.Contains(t, s.json("search "+word, "@this").Raw, `"id":"long"`, word)
	}
}
