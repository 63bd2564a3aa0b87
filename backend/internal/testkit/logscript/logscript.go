// Package logscript writes logs for tests: a Script event by event, and a Log, built on it, for those that only read.
package logscript

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// Object is a JSON object.
type Object = map[string]any

// Log is a Script of format 4 that leaves out steps, and appends to its file as it goes. Its Lines are the unwritten ones.
type Log struct {
	*Script
	Path string
	// starts has where each turn begins in Nodes.
	starts []int
}

// New starts a log, which is compressed if its name says so.
func New(t testing.TB, path, id, cwd string) *Log {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	log := &Log{Script: NewScript(t, 4), Path: path}
	log.Set("id", id).Set("cwd", cwd).Set("agentPreset", "standard").Without("isSeeded", "delegationDepth")
	return log.Flush()
}

// Flush appends the events so far to the file, as one frame.
func (l *Log) Flush() *Log {
	text := []byte(strings.Join(append(l.Lines, ""), "\n"))
	if strings.HasSuffix(l.Path, ".zstd") {
		text = sessionlog.AppendFrame(nil, text)
	}
	file, err := os.OpenFile(l.Path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(l.t, err)
	_, err = file.Write(text)
	require.NoError(l.t, errors.Join(err, file.Close()))
	l.Lines = nil
	return l
}

// Event adds an event that is no message.
func (l *Log) Event(kind string, data Object) *Log {
	l.event(kind, data, "")
	return l
}

func (l *Log) message(role, source string, blocks ...Object) Object {
	return Object{"id": fmt.Sprint("m", l.Seq), "role": role, "content": blocks, "source": Object{"kind": source}}
}

func textBlock(text string) Object { return Object{"type": "text", "text": text} }

// Turn starts the next turn with a human message.
func (l *Log) Turn(prompt string) *Log {
	l.starts = append(l.starts, len(l.Nodes))
	l.StartTurn()
	return l.User("user", prompt)
}

// User adds a message in the user's name. Only the source "user" is the user's own.
func (l *Log) User(source, text string) *Log {
	l.Append("user/message", l.message("user", source, textBlock(text)))
	return l
}

// Reply adds the model's reasoning and its text.
func (l *Log) Reply(reasoning, text string) *Log {
	message := l.message("assistant", "model", Object{"type": "reasoning", "text": reasoning}, textBlock(text))
	l.Append("assistant/message", Object{"turn": l.Script.Turn, "message": message})
	return l
}

// Call adds a call and its result.
func (l *Log) Call(tool string, arguments Object, result string, failed bool) *Log {
	id := fmt.Sprint("call", l.Seq)
	l.Event("tool/call", Object{"turn": l.Script.Turn, "callId": id, "name": tool, "arguments": l.encode(arguments)})
	message := l.message("tool", "tool", textBlock(result))
	message["toolCallId"], message["isError"] = id, failed
	l.Append("tool/result", Object{"turn": l.Script.Turn, "message": message})
	return l
}

// End ends the turn and flushes.
func (l *Log) End(kind string) *Log {
	return l.Event("turn/end", Object{"turn": l.Script.Turn, "reason": Object{"kind": kind}}).Flush()
}

// Rewind adds a marker over a turn and all after it, and flushes.
func (l *Log) Rewind(turn int) *Log {
	marker := l.message("user", "user", textBlock("The marker's own text."))
	marker["id"] = fmt.Sprint("rewind-", l.Seq)
	l.Replace("user/message", marker, l.Nodes[l.starts[turn-1]], l.Nodes[len(l.Nodes)-1])
	return l.Flush()
}
