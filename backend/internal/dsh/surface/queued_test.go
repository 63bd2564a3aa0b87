package surface_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/surface"
)

func (l *log) queue(target string, start int, message object) {
	l.Event("agent/inbox/spliced", `{"target":%q,"start":%d}`, target, start).Set("data.inserted", []object{message})
}

func textsOf(waiting []event.Queued) (texts []string) {
	for _, queued := range waiting {
		texts = append(texts, queued.Text)
	}
	return texts
}

func TestQueuedInputGoesWithItsTurnInEveryFormat(t *testing.T) {
	for format := range 5 {
		l := newLog(t, format).turns("one")
		l.queue(event.NextTurn, 0, user("early"))
		l.turns("two")
		l.queue(event.NextTurn, 1, user("follow-up"))
		l.queue(event.NextStep, 0, user("steering"))
		takeBack := func(turn int, only bool, want ...string) *surface.Cut {
			read, point := l.read(), surface.Point{Turn: turn}
			queued := read.Queued(point, only)
			require.Equal(t, want, textsOf(queued), format)
			var ids []string
			for _, one := range queued {
				ids = append(ids, one.ID)
			}
			cut, err := read.Cut(point, only, 5000, ids...)
			require.NoError(t, err, format)
			if cut != nil {
				l.Lines = append(l.Lines, strings.Split(strings.TrimSpace(string(cut.Lines)), "\n")...)
			}
			verdict, err := rules.Read(t.Context(), l.Write(), nil)
			require.NoError(t, err)
			require.Empty(t, verdict, format)
			return cut
		}
		assert.NotEmpty(t, takeBack(2, true, "steering", "follow-up").Marker)
		assert.Empty(t, takeBack(2, false, "early").Marker, "the model has nothing left to forget")
		assert.Nil(t, takeBack(2, false))
	}
}

func TestLaterTurnsAreCountedWhetherOrNotThePointIsStruckThrough(t *testing.T) {
	l := newLog(t, 4).turns("one", "two", "three", "four")
	_, err := l.cut(2, "", true)
	require.NoError(t, err)
	for turn, want := range map[int][2]int{1: {3, 2}, 2: {2, 2}, 3: {2, 1}, 4: {1, 0}} {
		cut, err := l.read().Cut(surface.Point{Turn: turn}, false, 5000)
		require.NoError(t, err)
		assert.Equal(t, want, [2]int{cut.Turns, cut.LaterTurns}, turn)
	}
}
