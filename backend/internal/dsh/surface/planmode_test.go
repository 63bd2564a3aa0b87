package surface_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/surface"
)

func TestACutTurnsPlanModeBackOnAndNeverOff(t *testing.T) {
	const on, off = `{"active":true}`, `{"active":false}`
	for format := range 5 {
		l := newLog(t, format).turns("one")
		l.StartTurn().Event("plan/mode", on).StartStep().Say("two").Event("plan/mode", off).End()
		l.turns("three")
		for _, test := range []struct {
			turn       int
			only, want bool
		}{{1, false, false}, {2, false, true}, {2, true, true}, {3, false, false}, {3, true, false}} {
			cut, err := l.read().Cut(surface.Point{Turn: test.turn}, test.only, 5000)
			require.NoError(t, err)
			assert.Equal(t, test.want, cut.PlanMode, "%v in format %d", test, format)
		}

		cut, err := l.read().Cut(surface.Point{Turn: 2}, false, 5000)
		require.NoError(t, err)
		lines := strings.Split(strings.TrimSpace(string(cut.Lines)), "\n")
		require.Len(t, lines, 2)
		assert.Contains(t, lines[0], on)
		l.Take(lines[0]).Take(lines[1])
		verdict, err := rules.Read(t.Context(), l.Write(), nil)
		require.NoError(t, err)
		assert.Empty(t, verdict, format)

		cut, err = l.read().Cut(surface.Point{Turn: 1}, false, 5000)
		require.NoError(t, err)
		assert.NotContains(t, string(cut.Lines), "plan/mode")
	}
}
