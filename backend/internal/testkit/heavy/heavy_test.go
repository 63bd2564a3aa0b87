package heavy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/heavy"
)

func TestDSHListsAndLoadsAHeavyHome(t *testing.T) {
	home, err := heavy.Write(t.TempDir(), heavy.Spec{Conversations: 12, MeanBytes: 200_000, SingleCache: true})
	require.NoError(t, err)
	assert.InEpsilon(t, 12*200_000, home.Decoded, 0.1)

	dsh := dshtest.Start(t, home.Path)
	listed := dsh.Sessions()
	require.Len(t, listed, 12)
	for _, session := range listed {
		assert.NotEmpty(t, session.Title)
		if session.Origin == "" {
			events := dsh.History(session.ID)
			assert.Equal(t, "turn/end", events[len(events)-1].Type)
		}
	}
	dsh.Say(home.Plain[0], "Carry on")
	assert.NotEmpty(t, dsh.Model().Requests())
}
