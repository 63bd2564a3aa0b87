package window

import (
	"encoding/json"
	"fmt"
	"image"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/internal/wording"
)

// archiveAll gives a shell on a sample home, and a request that takes several items.
func archiveAll(t *testing.T) (*Shell, *fakeScreen, *archive.Request) {
	newUser(t)
	shell, screen := startShell(t, cli.Launch{Demo: true})
	return shell, screen, candidates(t, shell)
}

func countDone(plan change.Plan) (done int) {
	for _, item := range plan.Items {
		if item.Status == change.Done {
			done++
		}
	}
	return done
}

func TestClosingWaitsForARunningChange(t *testing.T) {
	shell, screen, request := archiveAll(t)
	closed := make(chan struct{})
	screen.duringChange(func() {
		go func() {
			shell.Close()
			close(closed)
		}()
		select {
		case <-closed:
			t.Error("the home closed under a running change")
		case <-time.After(200 * time.Millisecond):
		}
	})

	plan, err := (&Changes{shell}).Apply(change.Encode(request))
	require.NoError(t, err)
	assert.Equal(t, len(request.IDs), countDone(plan))
	<-closed
	_, err = (&Changes{shell}).Apply(change.Encode(request))
	assert.Equal(t, "window-quitting", codeOf(err))
}

func TestCancelStopsTheRunningChangeAndNotTheNext(t *testing.T) {
	shell, screen, request := archiveAll(t)
	screen.duringChange((&Changes{shell}).Cancel)

	first, err := (&Changes{shell}).Apply(change.Encode(request))
	require.NoError(t, err)
	assert.Less(t, countDone(first), len(request.IDs))

	second, err := (&Changes{shell}).Apply(change.Encode(request))
	require.NoError(t, err)
	assert.Positive(t, countDone(second))
}

func TestARequestWithNoIDsChangesNothing(t *testing.T) {
	shell, _, _ := archiveAll(t)
	for _, text := range []string{
		`{"action":"archive","idleMs":1}`, `{"action":"delete","archived":true,"to":"bin"}`, `{"action":"clean","ids":[],"to":"bin"}`,
	} {
		var request change.Envelope
		require.NoError(t, json.Unmarshal([]byte(text), &request))
		for _, call := range []func(change.Envelope) (change.Plan, error){(&Changes{shell}).Preview, (&Changes{shell}).Apply} {
			plan, err := call(request)
			require.NoError(t, err)
			assert.Empty(t, plan.Items, request.Action)
		}
	}
}

func TestStarringAnUnknownConversationFailsWithAReason(t *testing.T) {
	shell, _, request := archiveAll(t)
	plan, err := (&Conversations{shell}).Mark("favorite", []string{request.IDs[0], "session-unknown"})
	require.NoError(t, err)
	assert.Equal(t, 1, countDone(plan))
	assert.NotNil(t, plan.Items[1].Why)
}

func TestTrayFollowsTheChosenLanguage(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, cli.Launch{})
	for language, quit := range map[string]string{"zh-CN": "退出", "en": "Quit"} {
		require.NoError(t, (&Settings{shell}).SavePreferences(preferences.Preferences{Language: language}))
		assert.Equal(t, quit, screen.shownMenu().Quit)
	}
}

func TestTheWindowOpensAtItsLastSizeWithinTheScreen(t *testing.T) {
	newUser(t)
	// 1080p at 150%, less the taskbar.
	opening, least := NewShell().Sizes(Size{Width: 1280, Height: 672})
	assert.Equal(t, []Size{{Width: 1180, Height: 672}, {Width: 860, Height: 540}}, []Size{opening, least})
	_, least = NewShell().Sizes(Size{Width: 960, Height: 492})
	assert.Equal(t, Size{Width: 860, Height: 492}, least)

	NewShell().RememberSize(Size{Width: 1000, Height: 600})
	NewShell().RememberSize(Size{Width: 1920, Height: 1040, Maximised: true})
	opening, _ = NewShell().Sizes(Size{})
	assert.Equal(t, Size{Width: 1000, Height: 600, Maximised: true}, opening)
}

func TestTheWindowOpensWhereItWasAndNeverOffTheScreen(t *testing.T) {
	newUser(t)
	cornerAfter := func(x, y int, maximised bool) Point {
		NewShell().RememberSize(Size{Width: 1000, Height: 600, Maximised: maximised, Corner: &Point{X: x, Y: y}})
		opening, _ := NewShell().Sizes(Size{})
		return *opening.Corner
	}
	assert.Equal(t, Point{X: 30, Y: 40}, cornerAfter(30, 40, false))
	assert.Equal(t, Point{X: 30, Y: 40}, cornerAfter(-8, -8, true))
	assert.Equal(t, Point{X: -1928, Y: -8}, cornerAfter(-1928, -8, true), "maximised on another monitor")

	area := image.Rect(0, 0, 1920, 1008)
	assert.Equal(t, image.Rect(30, 40, 1030, 640), Within(image.Rect(30, 40, 1030, 640), area))
	assert.Equal(t, image.Rect(920, 0, 1920, 600), Within(image.Rect(2500, -50, 3500, 550), area))
	assert.Equal(t, image.Rect(0, 0, 1770, 1008), Within(image.Rect(-1800, 90, -30, 1200), area))
}

func TestErrorsReachThePageAsCodeAndValues(t *testing.T) {
	err := fmt.Errorf("saving: %w", &fs.PathError{Op: "open", Path: "a.json", Err: fs.ErrPermission})
	assert.JSONEq(t, `{"code":"no-permission","values":{"path":"a.json"}}`, FormatError(err).(string))
	assert.JSONEq(t, `{"code":"snapshots-kept","values":{},"cause":{"code":"no-permission","values":{"path":"a.json"}}}`,
		FormatError(wording.New("snapshots-kept").Because(err)).(string))
}
