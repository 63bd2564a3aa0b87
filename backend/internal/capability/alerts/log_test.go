package alerts

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

type object = map[string]any

type logged struct {
	kind string
	data object
}

// fakeLog writes a conversation's log as DSH would.
type fakeLog struct {
	t        testing.TB
	id, path string
	format   int
	seq      int
	// age dates the events that follow back.
	age time.Duration
}

func newHome(t testing.TB, conversations ...sample.Conversation) string {
	t.Helper()
	home, err := sample.Build(t.TempDir(), sample.Spec{Conversations: conversations})
	require.NoError(t, err)
	return home
}

// startHost starts a process that looks like DSH.
func startHost(t testing.TB, home string) (pid int, kill func()) {
	t.Helper()
	return dshtest.StandIn(t, []string{"node", "node_modules/@deepseek-ai/dsh/lib/bin.js", "web"}, "DSH_HOME="+home)
}

func inBothFormats(t *testing.T, test func(t *testing.T, home string, format int)) {
	for _, format := range []int{0, 4} {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) { test(t, newHome(t), format) })
	}
}

// newLog writes a header, with further fields, and a title. The conversation is an hour old.
func newLog(t testing.TB, home, id string, format int, fields object) *fakeLog {
	t.Helper()
	cwd := filepath.Join(home, "garden")
	dir := layout.Home{Dir: home}.SessionFolder(cwd, id)
	log := &fakeLog{t: t, id: id, format: format, path: filepath.Join(dir, sessionlog.Name{Format: format, Compressed: true}.String())}
	header := object{"type": "session", "version": format, "id": id, "createdAt": time.Now().Add(-time.Hour).UnixMilli(), "cwd": cwd}
	maps.Copy(header, fields)
	require.NoError(t, os.MkdirAll(dir, 0o700))
	log.write(sessionlog.AppendFrame(nil, log.line(header)))
	return log.add(logged{"session/title", object{"title": "About " + id}})
}

func (l *fakeLog) line(value object) []byte {
	line, err := json.Marshal(value)
	require.NoError(l.t, err)
	return append(line, '\n')
}

func (l *fakeLog) frame(events ...logged) []byte {
	var lines []byte
	for _, e := range events {
		lines = append(lines, l.line(object{"type": e.kind, "seq": l.seq, "time": time.Now().Add(-l.age).UnixMilli(), "data": e.data})...)
		l.seq++
	}
	return sessionlog.AppendFrame(nil, lines)
}

func (l *fakeLog) write(data []byte) {
	file, err := os.OpenFile(l.path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(l.t, err)
	_, err = file.Write(data)
	require.NoError(l.t, err)
	require.NoError(l.t, file.Close())
}

func (l *fakeLog) add(events ...logged) *fakeLog {
	l.write(l.frame(events...))
	return l
}

func (l *fakeLog) result(call string) logged {
	if l.format < 4 {
		return logged{"tool/result", object{"message": object{"content": []object{{"type": "tool-result", "toolCallId": call}}}}}
	}
	return logged{"tool/result", object{"message": object{"toolCallId": call, "source": object{"kind": "tool", "callId": call}}}}
}

func started(turn int) logged { return logged{"turn/start", object{"turn": turn}} }

func ended(turn int, outcome string) logged {
	return logged{"turn/end", object{"turn": turn, "reason": object{"kind": outcome}}}
}

func failed(turn int, message string) logged {
	return logged{"turn/end", object{"turn": turn, "reason": object{"kind": "error", "error": object{"message": message}}}}
}

func called(call, tool string) logged {
	return logged{"tool/call", object{"callId": call, "name": tool}}
}

func asked(call string) logged {
	return logged{"approval/asked", object{"id": "for-" + call, "callId": call, "toolName": "bash"}}
}

func decided(call string) logged { return logged{"approval/decided", object{"id": "for-" + call}} }

func prompted() logged {
	return logged{"agent/inbox/spliced", object{"inserted": []object{{"source": object{"kind": "user"}}}}}
}
