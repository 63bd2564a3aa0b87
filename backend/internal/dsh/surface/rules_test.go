package surface_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/logscript"
)

func keys(of any) []string { return slices.Sorted(maps.Keys(of.(object))) }

// checkMarker holds a marker against the seven rules of DSH's loader. Every marker of these tests passes through it.
func (l *log) checkMarker(line string) {
	t := l.t
	var marker object
	require.NoError(t, json.Unmarshal([]byte(line), &marker))
	data, span := marker["data"].(object), marker["surfaceOp"].(object)

	assert.Equal(t, []string{"data", "seq", "sourceEventSeqs", "surfaceOp", "time", "type"}, keys(marker), "rule 1")
	assert.Regexp(t, fmt.Sprintf(`^{"type":"user/message","seq":%d,"time":\d+,`, l.Seq), line, "rule 1")

	assert.Equal(t, []string{"content", "id", "role", "source"}, keys(data), "rule 2")
	assert.Regexp(t, `^rewind-\w`, data["id"], "rule 2")
	assert.Equal(t, "user", data["role"], "rule 2")
	require.Len(t, data["content"], 1, "rule 2")
	block := data["content"].([]any)[0].(object)
	assert.Equal(t, "text", block["type"], "rule 2")
	assert.NotEmpty(t, block["text"], "rule 2")

	if l.Format == 4 {
		assert.Equal(t, object{"kind": "plugin:rewind"}, data["source"], "rule 3")
	} else {
		assert.Equal(t, object{"kind": "plugin", "plugin": "rewind"}, data["source"], "rule 3")
	}

	startKey, endKey := l.SpanKeys()
	assert.ElementsMatch(t, []string{"op", startKey, endKey}, keys(span), "rule 4")
	assert.Equal(t, "replace", span["op"], "rule 4")

	start, end := l.position(span[startKey]), l.position(span[endKey])
	require.LessOrEqual(t, start, end, "rule 5")

	var sources []int
	for _, seq := range marker["sourceEventSeqs"].([]any) {
		sources = append(sources, int(seq.(float64)))
	}
	assert.ElementsMatch(t, l.Nodes[start:end+1], sources, "rule 6")

	if strings.Contains(l.Lines[l.Nodes[0]+1], `"system/message"`) {
		assert.Positive(t, start, "rule 7")
	}
}

func TestAMarkerMeetsTheLoadersRulesInEveryFormat(t *testing.T) {
	for format := range 5 {
		l := newLog(t, format).turns("one", "two", "three")
		assert.Equal(t, 1, l.mustCut(3, "", false))
		assert.Equal(t, []string{"one", "two"}, l.prompts())
		assert.Equal(t, 1, l.mustCut(1, "", false))
		assert.Empty(t, l.prompts())
		assert.Len(t, l.Nodes, 1+format/3, "one marker, after the system prompt where there is one")
	}
}

func recorded(t *testing.T, name string) *log {
	l := newLog(t, 4)
	for _, line := range logscript.Fixture(t, dshtest.Shared(t, "samples/v4/"+name+"/session.v4.jsonl"))[1:] {
		l.Take(line)
	}
	return l
}

func TestMarkersForDSHsOwnFormat4Logs(t *testing.T) {
	l := recorded(t, "minimal-compact")
	require.Equal(t, []int{7, 19, 13, 26, 27, 29}, l.fold().Surface())
	_, err := l.cut(1, "", false)
	assert.Equal(t, "rewind-compacted", code(err))
	l.mustCut(2, "", false)
	assert.Equal(t, []int{7, 19, 13, 32}, l.Nodes)

	for _, name := range []string{"apply-patch-update", "fs-escalation-approved", "fs-write-overwrite", "ptc-workspace-context"} {
		l := recorded(t, name)
		assert.Equal(t, 1, l.mustCut(1, "", false), name)
		assert.Len(t, l.Nodes, 2, name)
	}
}
