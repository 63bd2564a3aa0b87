package window

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/internal/capability/conversations"
)

func TestListingHoldsOnlyWhatChangedSinceAnyVersion(t *testing.T) {
	a, b, starred := conversations.Conversation{ID: "a"}, conversations.Conversation{ID: "b"}, conversations.Conversation{ID: "a", Favorite: true}
	var history listHistory
	first := history.record([]conversations.Conversation{a, b}, 0)
	assert.True(t, first.Whole)
	assert.Equal(t, []conversations.Conversation{a, b}, first.Changed)

	second := history.record([]conversations.Conversation{starred}, first.Version)
	// The same again, for a page that dropped the answer.
	for _, listing := range []Listing{second, history.record([]conversations.Conversation{starred}, first.Version)} {
		assert.False(t, listing.Whole)
		assert.Equal(t, []conversations.Conversation{starred}, listing.Changed)
		assert.Equal(t, []string{"b"}, listing.Removed)
	}

	restored := history.record([]conversations.Conversation{starred, b}, second.Version)
	assert.Equal(t, []conversations.Conversation{b}, restored.Changed)
	assert.Empty(t, restored.Removed)

	var otherHome listHistory
	assert.True(t, otherHome.record(nil, restored.Version).Whole)
}
