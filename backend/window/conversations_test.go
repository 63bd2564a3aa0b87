package window

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/keeper"
)

func TestListingHoldsOnlyWhatChangedSinceAnyVersion(t *testing.T) {
	a, b, starred := keeper.Conversation{ID: "a"}, keeper.Conversation{ID: "b"}, keeper.Conversation{ID: "a", Favorite: true}
	var history listHistory
	first := history.record([]keeper.Conversation{a, b}, 0)
	assert.True(t, first.Whole)
	assert.Equal(t, []keeper.Conversation{a, b}, first.Changed)

	second := history.record([]keeper.Conversation{starred}, first.Version)
	// The same again, for a page that dropped the answer.
	for _, listing := range []Listing{second, history.record([]keeper.Conversation{starred}, first.Version)} {
		assert.False(t, listing.Whole)
		assert.Equal(t, []keeper.Conversation{starred}, listing.Changed)
		assert.Equal(t, []string{"b"}, listing.Removed)
	}

	restored := history.record([]keeper.Conversation{starred, b}, second.Version)
	assert.Equal(t, []keeper.Conversation{b}, restored.Changed)
	assert.Empty(t, restored.Removed)

	var otherHome listHistory
	assert.True(t, otherHome.record(nil, restored.Version).Whole)
}
