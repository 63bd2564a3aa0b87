package filecalls_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

const header = `{"type":"session","cwd":"/p"}` + "\n"

// summaries gives a line for each change, and its diff.
func summaries(reader *filecalls.Reader, log string) (all []string) {
	for line := range strings.Lines(log) {
		for _, c := range reader.Add([]byte(line)) {
			all = append(all, fmt.Sprintf("%d %s %s\n%s", c.Turn, c.Kind, c.Path, c.Diff()))
		}
	}
	return all
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func TestDSHsOwnLogsOfEachFormatGiveTheirChanges(t *testing.T) {
	for log, want := range map[string][]string{
		"v0/persistent-tools/session.jsonl": {
			"1 created /p/note.txt\n@@ -0,0 +1,2 @@\n+target:\n+\told\n", "1 edited /p/note.txt\n@@\n-\told\n+\tnew\n",
		},
		"v3/fs-edit/session.v3.jsonl":            {"1 edited /p/config.txt\n@@\n-mode=DEBUG\n+mode=RELEASE\n level=info\n"},
		"v4/fs-write-overwrite/session.v4.jsonl": {"1 overwritten /p/data.txt\n@@\n-original contents\n+replaced\n"},
		"v4/apply-patch-update/session.v4.jsonl": {
			"1 edited /p/src/a.ts\n@@\n-export const alpha = 1;\n+export const ALPHA = 1;\n",
			"1 edited /p/src/b.ts\n@@\n-export const beta = 2;\n+export const BETA = 2;\n",
			"1 created /p/src/c.ts\n@@ -0,0 +1 @@\n+export const c = 3;\n",
		},
		"v4/ptc-workspace-context/session.v4.jsonl": nil,
	} {
		text, err := os.ReadFile(dshtest.Shared(t, "samples/"+log))
		require.NoError(t, err)
		var reader filecalls.Reader
		assert.Equal(t, want, summaries(&reader, strings.ReplaceAll(string(text), "{{cwd}}", "/p")), log)
		assert.Equal(t, strings.Contains(log, "persistent") || strings.Contains(log, "ptc"), len(reader.Shell) > 0, log)
	}
}

func TestNestedCallsFollowTheWorkingDirectoryAndFailedOnesAreLeftOut(t *testing.T) {
	var reader filecalls.Reader
	assert.Equal(t, []string{"3 edited /p/sub/a.txt\n@@\n-x\n+y\n", "3 edited /p/b.txt\n@@\n+z\n"}, summaries(&reader, header+`
{"type":"turn/start","data":{"turn":3}}
{"type":"working-directory/change","data":{"cwd":"/p/sub"}}
{"type":"tool/ptc-dispatch-start","data":{"rootCallId":"c","subCallId":"c:1","name":"edit","arguments":{"file_path":"a.txt","old_string":"x","new_string":"y"}}}
{"type":"tool/ptc-dispatch-start","data":{"rootCallId":"c","subCallId":"c:2","name":"write","arguments":{"file_path":"no.txt","content":""}}}
{"type":"tool/ptc-dispatch-start","seq":7,"data":{"rootCallId":"c","subCallId":"c:3","name":"pwsh","arguments":{}}}
{"type":"tool/ptc-dispatch","data":{"subCallId":"c:2","isError":true}}
{"type":"tool/ptc-dispatch","data":{"subCallId":"c:1","isError":false}}
{"type":"tool/call","data":{"callId":"d","name":"str_replace_editor","arguments":"{\"command\":\"insert\",\"path\":\"/p/b.txt\",\"new_str\":\"z\"}"}}
{"type":"tool/result","data":{"callId":"d","content":[],"isError":false}}
{"type":"tool/result","data":{"callId":"d","content":[],"isError":false}}
{"type":"tool/call","data":{"callId":"e","name":"write","arguments":"{not JSON"}}
{"type":"tool/result","data":{"callId":"e"}}`))
	assert.Equal(t, filecalls.Call{Turn: 3, Seq: 7, ID: "c:3", Tool: "pwsh"}, reader.Shell[0].Call)
}

func TestAPatchThatStoppedGivesOnlyWhatItCompleted(t *testing.T) {
	patch := "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ anchor\n-x\n+y\n*** Delete File: c\n*** Add File: d\n+z\n*** End Patch"
	answer := "Patch stopped after 2 of 3.\nCompleted:\nM /p/b\nD /p/c\nNot applied:\nA /p/d"
	assert.Equal(t, []string{"1 deleted /p/a\n", "1 created /p/b\n@@\n-x\n+y\n", "1 deleted /p/c\n@@\n-old\n"}, summaries(new(filecalls.Reader), header+
		`{"type":"tool/call","data":{"turn":1,"callId":"c","name":"apply_patch","arguments":`+quoted(`{"patch":`+quoted(patch)+`}`)+"}}\n"+
		`{"type":"tool/result","data":{"message":{"toolCallId":"c","content":[{"type":"text","text":`+quoted(answer)+`}]},`+
		`"meta":{"stopped":true,"diffs":[{"path":"/p/c","oldText":"old","newText":""}]}}}`))
}

func TestAPathIsResolvedByTheRulesOfItsOwnSystem(t *testing.T) {
	for _, test := range [][3]string{
		{"/p", "a/../B.txt", "/p/B.txt"}, {"/p", "/q//a", "/q/a"}, {"/p", `a\b`, `/p/a\b`}, {"/p", "c:note", "/p/c:note"},
		{`C:\p`, "src/a.txt", `C:\p\src\a.txt`}, {`C:\p`, `..\..\a`, `C:\a`}, {`C:\p`, `/q/a`, `C:\q\a`}, {`C:\p`, "c:a", `C:\p\a`},
		{`C:\p`, "d:/q/a", `d:\q\a`}, {`C:\p`, `\\?\C:\q`, `C:\q`}, {`\\host\share\p`, `..\..\a`, `\\host\share\a`}, {"/p", `C:/q`, `C:\q`},
	} {
		assert.Equal(t, test[2], filecalls.Resolve(test[0], test[1]), test)
	}
	assert.Equal(t, filecalls.Key(`C:\Work\Ä.txt`), filecalls.Key(`\\?\c:/work/./ä.TXT`))
	assert.NotEqual(t, filecalls.Key("/work/a"), filecalls.Key("/work/A"))
}
