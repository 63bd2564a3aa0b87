package keeper_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/keeper"
)

func TestAHandoverWhosePresetIsGoneGetsTheDefaultAndSaysSo(t *testing.T) {
	f := open(t, talk{ID: "old"})
	log := f.row("old").Log
	selected := `{"type":"agent-preset/selected","seq":99,"time":1,"data":{"agentPreset":"my-reviewer"}}` + "\n"
	f.write(log, string(sessionlog.AppendFrame([]byte(f.read(log)), []byte(selected))))
	dsh := f.startBridgedDSH()

	started, _ := f.reading("old").StartHandover(t.Context(), keeper.HandoverRequest{Language: "en", Confirmed: true})
	require.Equal(t, outcomes{"old": "done: handover-default-preset"}, outcomesOf([]keeper.Item{started.Item}))
	assert.Contains(t, *started.Reason, "my-reviewer")
	dsh.WaitIdle(*started.NewID)
	standing, err := f.reading(*started.NewID).Standing(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "standard", standing.Preset)
}
