package transcript

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACallIsLaidOutAsCodeADiffAndItsOtherArguments(t *testing.T) {
	type layout struct{ text, code, diff, syntax string }
	for _, c := range []struct {
		tool      string
		arguments object
		want      layout
	}{
		{"pwsh", object{"command": "ls", "description": "List"}, layout{"description: List", "ls", "", "pwsh"}},
		{"write", object{"file_path": "a.go", "content": "a\r\n"}, layout{"file_path: a.go", "a\r\n", "", "a.go"}},
		{"edit", object{"file_path": "a.go", "old_string": "a\nb", "new_string": "a\nc"}, layout{"file_path: a.go", "", "@@\n a\n-b\n+c\n", "a.go"}},
		{"edit", object{"old_string": "a", "new_string": "a\n"}, layout{"", "", "@@\n a\n+\n", ""}},
		{"edit", object{"old_string": "a\r\n", "new_string": "a\n"}, layout{"new_string:\na\n\nold_string:\na\r\n", "", "", ""}},
		{"str_replace_editor", object{"command": "insert", "new_str": "x"}, layout{"command: insert", "", "@@\n+x\n", ""}},
		{"todo_write", object{"todos": []object{{"content": `C:\中文`}}, "none": []int{}}, layout{text: "none: []\ntodos:\n  -\n    content: C:\\中文"}},
	} {
		log := newLog(t, "session.v4.jsonl").Turn("Go").Call(c.tool, c.arguments, "Done", false).End("completed")
		call, err := open(t, log.Path).Whole(t.Context(), 2)
		require.NoError(t, err)
		assert.Equal(t, c.want, layout{call.Text, call.Code, call.Diff, call.Syntax})
		assert.Equal(t, c.tool == "write", call.Writes)
	}
}

func TestAWriteShowsTheLinesThatDSHRecordedAsChanged(t *testing.T) {
	log := newLog(t, "session.v4.jsonl").Turn("Go")
	log.Event("tool/call", object{"callId": "c", "name": "write", "arguments": `{"file_path":"a.txt","content":"new\n"}`})
	log.Event("tool/result", object{"callId": "c", "meta": object{"diffs": []object{{"oldText": "old", "newText": "new"}}}})
	call, err := open(t, log.Flush().Path).Whole(t.Context(), 2)
	require.NoError(t, err)
	assert.Equal(t, []string{"new\n", "@@\n-old\n+new\n"}, []string{call.Code, call.Diff})
}
