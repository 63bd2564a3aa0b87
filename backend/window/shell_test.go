package window

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// archiveAll gives a shell on a sample home, and a request that takes several items.
func archiveAll(t *testing.T) (*Shell, *fakeScreen, *archive.Request) {
	newUser(t)
	shell, screen := startShell(t, cli.Launch{Demo: true})
	listing, err := (&Conversations{shell}).List(0)
	require.NoError(t, err)
	request := &archive.Request{}
	for _, conversation := range listing.Changed {
		if conversation.Candidate {
			request.IDs = append(request.IDs, conversation.ID)
		}
	}
	require.Greater(t, len(request.IDs), 2)
	return shell, screen, request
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
		require.NoError(t, (&Settings{shell}).SavePreferences(Preferences{Language: language}))
		assert.Equal(t, quit, screen.shownMenu().Quit)
	}
}

func TestShowReachesAPageThatHasNotLoadedYet(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, cli.Launch{})
	shell.Follow("queue")
	shell.Follow("")
	assert.Equal(t, []any{"queue"}, screen.navigated)
	assert.Equal(t, "queue", (&Homes{shell}).Startup().Preferences.Panel)
}

func TestProgressIsThinnedButAlwaysEnds(t *testing.T) {
	var reported []int
	report := throttled(func(done, _ int) { reported = append(reported, done) })
	for done := range 20_001 {
		report(done, 20_000)
	}
	assert.Less(t, len(reported), 100)
	assert.Equal(t, 0, reported[0])
	assert.Equal(t, 20_000, reported[len(reported)-1])
}

func TestErrorsReachThePageAsCodeAndValues(t *testing.T) {
	err := fmt.Errorf("saving: %w", &fs.PathError{Op: "open", Path: "a.json", Err: fs.ErrPermission})
	assert.JSONEq(t, `{"code":"no-permission","values":{"path":"a.json"}}`, FormatError(err).(string))
	assert.JSONEq(t, `{"code":"snapshots-kept","values":{},"cause":{"code":"no-permission","values":{"path":"a.json"}}}`,
		FormatError(wording.New("snapshots-kept").Because(err)).(string))
}

func TestSystemLanguageIsTheFirstThatKeeperHas(t *testing.T) {
	assert.Equal(t, "zh-CN", firstSupported([]string{"fr-FR", "zh-Hans-CN", "en-US"}))
	assert.Equal(t, "en", firstSupported([]string{"en-GB", "zh-CN"}))
	assert.Equal(t, "en", firstSupported([]string{"zha"}))
}
