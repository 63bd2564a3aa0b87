package dshtest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// Reply is the model's answer to one request.
type Reply http.HandlerFunc

type object = map[string]any

// Text is a reply that ends the turn.
func Text(text string) Reply { return stream(object{"content": text}, "stop") }

// ToolCall has DSH run a tool. DSH then asks again, so the turn takes one more reply.
func ToolCall(name string, arguments map[string]any) Reply {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return Failure(err.Error())
	}
	function := object{"name": name, "arguments": string(encoded)}
	call := object{"index": 0, "id": "call-" + rand.Text(), "type": "function", "function": function}
	return stream(object{"tool_calls": []object{call}}, "tool_calls")
}

// Approval leaves the turn waiting for the user to allow a shell command.
func Approval(command string) Reply {
	return ToolCall("bash", object{
		"command": command, "description": "Run a command that needs approval",
		"sandbox_permissions": "danger-full-access", "justification": "The test wants an approval request.",
	})
}

// Question leaves the turn waiting for the user to choose an option.
func Question(question string, options ...string) Reply {
	labelled := make([]object, len(options))
	for i, option := range options {
		labelled[i] = object{"label": option}
	}
	return ToolCall("ask_user_question", object{"questions": []object{{"id": "choice", "question": question, "options": labelled}}})
}

// Failure ends the turn with an error, of a kind that DSH does not retry.
func Failure(message string) Reply {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": message}})
	}
}

// Hang keeps the turn running until release is called, and then gives another reply.
func Hang(then Reply) (reply Reply, release func()) {
	released := make(chan struct{})
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
			then(w, r)
		case <-r.Context().Done():
		}
	}, sync.OnceFunc(func() { close(released) })
}

// Trickle is a Text that comes piece by piece.
func Trickle(pause time.Duration, pieces ...string) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, piece := range pieces {
			encoded, _ := json.Marshal(object{"choices": []object{{"index": 0, "delta": object{"content": piece}}}})
			_, _ = fmt.Fprintf(w, "data: %s\n\n", encoded)
			_ = http.NewResponseController(w).Flush()
			time.Sleep(pause)
		}
		Text("")(w, r)
	}
}

func stream(delta object, finishReason string) Reply {
	chunks := []object{
		{"choices": []object{{"index": 0, "delta": delta}}},
		{
			"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finishReason}},
			"usage":   object{"prompt_tokens": 10, "completion_tokens": 5},
		},
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, chunk := range chunks {
			encoded, _ := json.Marshal(chunk)
			_, _ = fmt.Fprintf(w, "data: %s\n\n", encoded)
		}
		_, _ = fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

// PlanReview presents a plan. Outside plan mode, DSH refuses it at once.
func PlanReview(heading string) Reply {
	return ToolCall("exit_plan_mode", object{"plan": "# " + heading})
}

// Subagent delegates a task and waits for it. The subagent takes the replies that follow.
func Subagent(prompt string) Reply {
	return ToolCall("subagent", object{"description": "A delegated task", "prompt": prompt, "run_in_background": false})
}
