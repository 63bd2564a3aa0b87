package surface_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/testkit/logscript"
)

type object = logscript.Object

type log struct {
	*logscript.Script
	t *testing.T
}

func newLog(t *testing.T, format int) *log { return &log{logscript.NewScript(t, format), t} }

func (l *log) turns(prompts ...string) *log {
	l.Turns(prompts...)
	return l
}

func (l *log) position(seq any) int {
	number, isNumber := seq.(float64)
	at := slices.Index(l.Nodes, int(number))
	require.True(l.t, isNumber && at >= 0, "%v is not on the surface %v", seq, l.Nodes)
	return at
}

func user(id string) object { return logscript.Input(id, object{"kind": "user"}) }

func (l *log) fold() *surface.Fold {
	fold := &surface.Fold{}
	for _, line := range l.Lines {
		fold.Add([]byte(line))
	}
	return fold
}

func (l *log) read() *surface.Log {
	read, _, err := surface.Read(l.t.Context(), l.Write())
	require.NoError(l.t, err)
	return read
}

// cut appends what the Fold gives for a turn or a message, and says how many lines that was.
func (l *log) cut(turn int, message string, only bool) (added int, err error) {
	fold := l.read()
	point, err := fold.Locate(turn, message)
	if err != nil {
		return 0, err
	}
	cut, err := fold.Cut(point, only, 5000)
	if cut == nil {
		return 0, err
	}
	lines := strings.Split(strings.TrimSuffix(string(cut.Lines), "\n"), "\n")
	for _, closer := range lines[:len(lines)-1] {
		l.Take(closer)
	}
	require.Equal(l.t, l.Nodes, cut.Surface)
	l.checkMarker(lines[len(lines)-1])
	l.Take(lines[len(lines)-1])
	require.Equal(l.t, l.Nodes, l.fold().Surface())
	return len(lines), nil
}

func (l *log) mustCut(turn int, message string, only bool) int {
	l.t.Helper()
	added, err := l.cut(turn, message, only)
	require.NoError(l.t, err)
	return added
}

// prompts gives the human messages that the model sees.
func (l *log) prompts() []string {
	ids := []string{}
	for _, seq := range l.Nodes {
		var event struct {
			Data struct {
				ID     string
				Source struct{ Kind string }
			}
		}
		require.NoError(l.t, json.Unmarshal([]byte(l.Lines[seq+1]), &event))
		if event.Data.Source.Kind == "user" {
			ids = append(ids, event.Data.ID)
		}
	}
	return ids
}

// crash leaves a turn open with a call that has not begun.
func (l *log) crash(call string) *log {
	l.Begin().Say("crashed").Reply(call)
	return l
}
