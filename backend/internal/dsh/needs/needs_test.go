package needs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func picture(letter string) string {
	return fmt.Sprintf(`{"type":"image","attachment":{"attachmentId":"sha256:%s","name":%q}}`, strings.Repeat(letter, 64), letter)
}

func TestFixesDropOnlyWhatTheModelIsSentAndKeepOffloadsOnTheirImages(t *testing.T) {
	lines := []string{
		`{"type":"session","version":4,"id":"s","agentPreset":"first"}`,
		`{"type":"user/message","seq":0,"surfaceOp":"append","data":{"content":[` + picture("a") + "," + picture("b") + "," + picture("c") + `]}}`,
		`{"type":"image/offload","seq":1,"data":{"targets":[{"seq":0,"imageIndexes":[1]}]}}`,
		`{"type":"tool/result","seq":2,"surfaceOp":"append","data":{"message":{"content":[{"type":"tool-result","content":[` + picture("d") + `]}]}}}`,
		`{"type":"user/message","seq":3,"surfaceOp":"append","data":{"content":[` + picture("e") + `]}}`,
		`{"type":"user/message","seq":4,"time":7,"surfaceOp":{"op":"replace","startSeq":3,"endSeq":3},"data":{"content":[]}}`,
	}
	path := filepath.Join(t.TempDir(), "session.v4.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	var all Needs
	for _, line := range lines {
		all.Observe(gjson.Get(line, "type").Str, []byte(line))
	}
	assert.Len(t, all.Cited, 5)
	live, err := ReadLive(t.Context(), path)
	require.NoError(t, err)
	var names []string
	for _, a := range live.Attachments() {
		names = append(names, a.Name)
	}
	assert.Equal(t, []string{"a", "c", "d"}, names)

	var fixed []string
	require.NoError(t, Fixes{Preset: "next", Drop: all.Cited}.Apply(t.Context(), path, func(line []byte) error {
		fixed = append(fixed, string(line))
		return nil
	}))
	assert.Equal(t, `["text","image","text"]`, gjson.Get(fixed[1], "data.content.#.type").Raw)
	assert.Equal(t, "[0]", gjson.Get(fixed[2], "data.targets.0.imageIndexes").Raw)
	assert.Equal(t, "text", gjson.Get(fixed[3], "data.message.content.0.content.0.type").Str)
	assert.Equal(t, append(lines[4:], `{"type":"agent-preset/selected","seq":5,"time":7,"data":{"agentPreset":"next"}}`), fixed[4:])
}

func TestAFileNameThatLeadsElsewhereIsNoAttachment(t *testing.T) {
	for name, cited := range map[string]int{"report.pdf": 1, "../x": 0, `..\x`: 0, "": 0} {
		var all Needs
		all.Observe("user/message", []byte(`{"data":{"content":[`+strings.NewReplacer(`"image"`, `"file"`, `"a"}`, fmt.Sprintf("%q}", name)).Replace(picture("a"))+`]}}`))
		assert.Len(t, all.Cited, cited, name)
	}
}
