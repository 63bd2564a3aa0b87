package sample_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/testkit/heavy"
)

func TestEveryGeneratedLogKeepsDSHsRules(t *testing.T) {
	var spec sample.Spec
	for format := range 5 {
		for i, c := range []sample.Conversation{
			{Turns: 3, Creates: []string{"new.txt"}, Edits: []string{"old.txt"}},
			{Readable: true, Turns: 2, Open: true},
			{ForkOf: "parent"},
			{Owner: "parent"},
			{Unprompted: true},
			{Blank: true},
		} {
			c.ID, c.Format = fmt.Sprint("talk-", format, "-", i), format
			spec.Conversations = append(spec.Conversations, c)
		}
	}
	described, err := sample.Build(t.TempDir(), spec)
	require.NoError(t, err)
	demo, err := sample.Build(t.TempDir(), sample.Demo())
	require.NoError(t, err)
	large, err := heavy.Write(t.TempDir(), heavy.Spec{Conversations: 12, MeanBytes: 100_000})
	require.NoError(t, err)

	for _, home := range []string{described, demo, large.Path} {
		logs, _ := filepath.Glob(filepath.Join(home, "sessions", "*", "*", "*.zstd"))
		require.NotEmpty(t, logs)
		for _, log := range logs {
			verdict, err := rules.Read(t.Context(), log, nil)
			require.NoError(t, err)
			assert.Empty(t, verdict, log)
		}
	}
}
