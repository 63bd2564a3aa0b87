package window

import (
	"encoding/json"
	"strings"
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
	assert.JSONEq(t, `[{"id":"a","title":"half \ufffd\ufffd","favorite":true,"log":"0","why":{"code":"locked","values":{}}}]`, gjson.GetBytes(text, "changed").Raw)
	row.Tags, row.Log = []string{}, "0"
	whole, err := json.Marshal(row)
	require.NoError(t, err)
	assert.JSONEq(t, string(whole), gjson.GetBytes(text, "[defaults,changed.0].@join").Raw, "with the defaults, the row is whole again")
	assert.Equal(t, `[1,false,[]]`, gjson.GetBytes(text, "[version,whole,removed]").Raw)
}

func TestAListingSendsWhatLogsShareOnceAndReadsBackWhole(t *testing.T) {
	rows := []conversations.Conversation{
		{ID: "a1", Log: "/project/a1/log"}, {ID: "b2", Log: "/project/b2/log"}, {ID: "c3", Log: `C:\c3\c3\log`},
		{ID: "d 4", Log: "/project/d~00204/log"}, {ID: "e5"},
	}
	text, err := json.Marshal(conversations.Listing{Changed: rows})
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(text), `"/project/"`))
	assert.NotContains(t, string(text), "/project/b2")
	var back conversations.Listing
	require.NoError(t, json.Unmarshal(text, &back))
	require.Len(t, back.Changed, len(rows))
	for i, row := range rows {
		assert.Equal(t, row.Log, back.Changed[i].Log)
	}
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"changed":[{"log":"1"}],"logs":[[""]]}`), &back), `no log "1"`)
}
