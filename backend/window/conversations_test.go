package window

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/wording"
)

func TestListingHoldsOnlyWhatChangedSinceAnyVersion(t *testing.T) {
	a, b, starred := conversations.Conversation{ID: "a"}, conversations.Conversation{ID: "b"}, conversations.Conversation{ID: "a", Favorite: true}
	var history listHistory
	first := history.record([]conversations.Conversation{a, b}, 0)
	assert.True(t, first.Whole)
	assert.Equal(t, []conversations.Conversation{a, b}, first.Changed)

	second := history.record([]conversations.Conversation{starred}, first.Version)
	// The same again, for a page that dropped the answer.
	for _, listing := range []conversations.Listing{second, history.record([]conversations.Conversation{starred}, first.Version)} {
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

func TestARowsJSONHasOnlyWhatDiffersFromTheDefaults(t *testing.T) {
	row := conversations.Conversation{ID: "a", Title: new("half \xed\xa0"), Favorite: true, Why: wording.New("locked")}
	text, err := json.Marshal(conversations.Listing{Version: 1, Changed: []conversations.Conversation{row}})
	require.NoError(t, err)
	assert.JSONEq(t, `[{"id":"a","title":"half \ufffd\ufffd","favorite":true,"why":{"code":"locked","values":{}}}]`, gjson.GetBytes(text, "changed").Raw)
	row.Tags = []string{}
	whole, err := json.Marshal(row)
	require.NoError(t, err)
	assert.JSONEq(t, string(whole), gjson.GetBytes(text, "[defaults,changed.0].@join").Raw, "with the defaults, the row is whole again")
	assert.Equal(t, `[1,false,[]]`, gjson.GetBytes(text, "[version,whole,removed]").Raw)
}
