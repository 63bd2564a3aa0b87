package label

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/wording"
)

func TestAHomeHasOneSpellingOfEachTag(t *testing.T) {
	all := map[string]Labels{"a": {Tags: []string{"Café"}}}
	typed := []string{"CAFE\u0301", " needs\t\u202e review\n", "Needs Review", "ＵＩ", "ui", "a,b", "\x1b[1mStraße", "STRASSE"}
	require.NoError(t, Edit{Add: typed}.Apply(all, []string{"b"}))
	assert.Equal(t, []string{"Café", "needs review", "ＵＩ", "a,b", "Straße"}, all["b"].Tags)

	require.NoError(t, Edit{Remove: []string{"ui", "café"}, Add: []string{"UI"}}.Apply(all, []string{"b"}))
	assert.Equal(t, []string{"needs review", "a,b", "Straße", "UI"}, all["b"].Tags)
	assert.Equal(t, []string{"Café"}, all["a"].Tags)
}

func TestANoteIsKeptAsTypedButForItsLineEnds(t *testing.T) {
	all := map[string]Labels{}
	require.NoError(t, Edit{Note: new("\ufeff one\r\n\r\n\ttwo  ｘ\rthree\r\n")}.Apply(all, []string{"a"}))
	require.NoError(t, Edit{Add: []string{"x"}}.Apply(all, []string{"a"}))
	assert.Equal(t, "one\n\n\ttwo  ｘ\nthree", all["a"].Note)
}

func TestTheLimitsRefuseWhatIsTypedAndCutWhatArrives(t *testing.T) {
	most := Labels{Note: strings.Repeat("字", MaxNoteLength), Tags: []string{strings.Repeat("字", MaxTagLength)}}
	for i := 1; i < MaxTags; i++ {
		most.Tags = append(most.Tags, fmt.Sprint(i))
	}
	all := map[string]Labels{}
	require.NoError(t, Edit{Add: most.Tags, Note: &most.Note}.Apply(all, []string{"a"}))
	for code, edit := range map[string]Edit{
		"tags-many": {Add: []string{"more"}}, "tag-long": {Add: []string{most.Tags[0] + "x"}}, "tag-empty": {Add: []string{" \u200b"}},
		"note-long": {Note: new(most.Note + "x")}, "label-not-text": {Note: new("\xff")},
	} {
		assert.ErrorIs(t, edit.Apply(all, []string{"a"}), wording.Kind(code))
	}
	arriving := Labels{Note: most.Note + "x", Tags: append(append([]string{"", most.Tags[0] + "x"}, most.Tags...), "more")}
	assert.Equal(t, most, Labels{}.With(arriving))
}
