package keeper_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/search"
	"dsh-keeper/backend/keeper"
)

func TestDeletedTextLeavesTheIndexOnceAScannerLetsGo(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: "secret"})
	f.foundIDs(search.Request{Text: "secret"})
	var held []*os.File
	for _, path := range f.indexFiles() {
		file, err := os.Open(path)
		require.NoError(t, err)
		held = append(held, file)
	}
	f.do(remove("a"))
	f.serve()("the first check", ofKind(keeper.EventChecked))
	// Serve has to be at rest, or the work of its start would clear the index.
	require.Never(t, func() bool { return !f.indexHolds("secret") }, time.Second, 100*time.Millisecond)

	for _, file := range held {
		require.NoError(t, file.Close())
	}
	require.Eventually(t, func() bool { return !f.indexHolds("secret") }, waitLimit, 10*time.Millisecond)
}
