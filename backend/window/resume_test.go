package window

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/tray"
)

func TestGoingBackToDSHClosesOnlyAWindowThatOpenedForIt(t *testing.T) {
	asked := tray.Target{Conversation: "a", Dialog: "undo", Message: "m", FromDSH: true}
	p := startPair(t, cli.Launch{Demo: true, Target: asked})
	w := p.window()
	page := &Resume{w.Shell}
	follow := func(target tray.Target) {
		p.tray.Load().Follow(target)
		await(t, "the target", func() bool { return page.TakeTarget() == target })
	}

	assert.Equal(t, asked, page.TakeTarget())
	follow(asked)
	require.NoError(t, page.BackToDSH())
	follow(tray.PanelQueue)
	follow(asked)
	require.NoError(t, page.BackToDSH())
	assert.Equal(t, []bool{true, false}, w.screen.closings)
	assert.EqualValues(t, 3, w.screen.fronts.Load())
	assert.Empty(t, w.screen.opened, "no DSH has a window of its own")
}
