// Package logscript writes logs for tests: a Log for those that only read it, and a Script for those that judge it.
package logscript

import (
	"encoding/json"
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

// Log writes a log of format 4 event by event. Its clock ticks once an event.
type Log struct {
	Path string
	// Now is the time of the last event.
	Now int64

	t         testing.TB
	seq, turn int
	// surface has the seq of each message that the model sees, and starts where each turn begins in it.
	surface []int
	starts  map[int]int
	lines   []byte
}

// New starts a log, which is compressed if its name says so.
func New(t testing.TB, path, id, cwd string) *Log {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	log := &Log{Path: path, Now: 1_790_000_000_000, t: t, starts: map[int]int{}}
	log.line(Object{"type": "session", "version": 4, "id": id, "createdAt": log.Now, "cwd": cwd, "agentPreset": "standard"})
	return log.Flush()
}

func (l *Log) line(value Object) {
	text, err := json.Marshal(value)
	require.NoError(l.t, err)
	l.lines = append(append(l.lines, text...), '\n')
}

// Flush appends the events so far to the file, as one frame.
func (l *Log) Flush() *Log {
	if strings.HasSuffix(l.Path, ".zstd") {
		l.lines = sessionlog.AppendFrame(nil, l.lines)
	}
	file, err := os.OpenFile(l.Path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(l.t, err)
	_, err = file.Write(l.lines)
	require.NoError(l.t, err)
	require.NoError(l.t, file.Close())
	l.lines = nil
	return l
}

// Event adds an event that is no message.
func (l *Log) Event(kind string, data Object) *Log { return l.add(kind, data, nil) }

func (l *Log) add(kind string, data Object, surfaceOp any) *Log {
	l.Now++
	event := Object{"type": kind, "seq": l.seq, "time": l.Now, "data": data}
	if surfaceOp != nil {
		event["surfaceOp"], l.surface = surfaceOp, append(l.surface, l.seq)
	}
	l.line(event)
	l.seq++
	return l
}

func (l *Log) message(role, source string, blocks ...Object) Object {
	return Object{"id": fmt.Sprint("m", l.seq), "role": role, "content": blocks, "source": Object{"kind": source}}
}

func textBlock(text string) Object { return Object{"type": "text", "text": text} }

// Turn starts the next turn with a human message.
func (l *Log) Turn(prompt string) *Log {
	l.turn++
	l.starts[l.turn] = len(l.surface)
	return l.Event("turn/start", Object{"turn": l.turn}).User("user", prompt)
}

// User adds a message in the user's name. Only the source "user" is the user's own.
func (l *Log) User(source, text string) *Log {
	return l.add("user/message", l.message("user", source, textBlock(text)), "append")
}

// Reply adds the model's reasoning and its text.
func (l *Log) Reply(reasoning, text string) *Log {
	message := l.message("assistant", "model", Object{"type": "reasoning", "text": reasoning}, textBlock(text))
	return l.add("assistant/message", Object{"turn": l.turn, "message": message}, "append")
}

// Call adds a call and its result.
func (l *Log) Call(tool string, arguments Object, result string, failed bool) *Log {
	id := fmt.Sprint("call", l.seq)
	typed, err := json.Marshal(arguments)
	require.NoError(l.t, err)
	l.Event("tool/call", Object{"turn": l.turn, "callId": id, "name": tool, "arguments": string(typed)})
	message := l.message("tool", "tool", textBlock(result))
	message["toolCallId"], message["isError"] = id, failed
	return l.add("tool/result", Object{"turn": l.turn, "message": message}, "append")
}

// End ends the turn and flushes.
func (l *Log) End(kind string) *Log {
	return l.Event("turn/end", Object{"turn": l.turn, "reason": Object{"kind": kind}}).Flush()
}

// Rewind adds a marker over a turn and all after it, and flushes.
func (l *Log) Rewind(turn int) *Log {
	marker := l.message("user", "user", textBlock("The marker's own text."))
	marker["id"] = fmt.Sprint("rewind-", l.seq)
	span := Object{"op": "replace", "startSeq": l.surface[l.starts[turn]], "endSeq": l.surface[len(l.surface)-1]}
	l.surface = l.surface[:l.starts[turn]]
	return l.add("user/message", marker, span).Flush()
}
