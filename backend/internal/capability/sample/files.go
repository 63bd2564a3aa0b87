package sample

import (
	"encoding/json"
	"fmt"
	"path/filepath"
)

var fromModel = object{"kind": "model", "provider": "deepseek", "model": "deepseek-chat"}

// FileText is what a file that a conversation created or edited holds afterwards.
func FileText(name string) string { return "This is " + name + ".\nStatus: done\n" }

// changeFiles gives each file a step of its own, and leaves the next one open.
func (w *logWriter) changeFiles(step object) {
	for _, name := range w.Creates {
		result := "<path>" + filepath.Join(w.cwd, name) + "</path>\n<type>file</type>\n<content>\nCreated file\n</content>"
		w.toolStep(step, "write", object{"file_path": name, "content": FileText(name)}, result)
	}
	for _, name := range w.Edits {
		result := "The file " + filepath.Join(w.cwd, name) + " has been updated successfully."
		w.toolStep(step, "edit", object{"file_path": name, "old_string": "Status: open", "new_string": "Status: done"}, result)
	}
}

func (w *logWriter) toolStep(step object, tool string, arguments object, result string) {
	encoded, _ := json.Marshal(arguments)
	id := fmt.Sprint("call-", w.seq)
	inStep := func(key string, value any) object {
		return object{"turn": step["turn"], "step": step["step"], key: value}
	}

	asked := w.message("assistant", "", fromModel)
	asked["content"] = []object{{"type": "tool-call", "id": id, "name": tool, "arguments": string(encoded)}}
	w.answer(inStep("message", asked))
	call := inStep("callId", id)
	call["name"], call["arguments"] = tool, string(encoded)
	w.event("tool/call", call, false)
	answered := w.message("user", result, object{"kind": "tool", "callId": id})
	if w.Format < 4 {
		answered["content"] = []object{{"type": "tool-result", "toolCallId": id, "content": answered["content"], "isError": false}}
	} else {
		answered["role"], answered["toolCallId"], answered["isError"] = "tool", id, false
	}
	w.event("tool/result", inStep("message", answered), true)

	w.event("step/end", step, false)
	number, _ := step["step"].(int)
	step["step"] = number + 1
	w.event("step/start", step, false)
}
