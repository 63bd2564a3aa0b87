package window

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/tray"
)

func (w *process) getLists() *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	w.ServeHTTP(answer, httptest.NewRequestWithContext(w.current().ctx, http.MethodGet, "/lists.json", http.NoBody))
	return answer
}

func (w *process) hasReadTheHome() bool { return w.current().service.Catalog.Last() != nil }

func openWithoutPainting(t *testing.T, launch cli.Launch, target tray.Target) *process {
	usual := paintTimeout
	t.Cleanup(func() { paintTimeout = usual })
	paintTimeout = time.Hour
	p := startPair(t, launch)
	p.tray.Load().Follow(target)
	return p.window()
}

func TestAWindowOpensOnTheTraysListAndThenSendsOnlyWhatDiffers(t *testing.T) {
	w := openWithoutPainting(t, cli.Launch{Demo: true, Hidden: true}, tray.Target{Panel: "conversations"})
	var lists tray.Lists
	require.NoError(t, json.Unmarshal(w.getLists().Body.Bytes(), &lists))
	assert.False(t, w.hasReadTheHome())
	assert.Equal(t, w.current().Path, lists.Overview.Home)
	assert.NotEmpty(t, lists.Workspaces)
	require.NotEmpty(t, lists.Conversations.Changed)

	(&Homes{w.Shell}).Painted()
	await(t, "the window's own reading", w.hasReadTheHome)
	assert.Equal(t, http.StatusNoContent, w.getLists().Code, "a page that loads again must not get the old list")

	own, id := &Conversations{w.Shell}, lists.Conversations.Changed[0].ID
	_, err := own.Mark("lock", []string{id})
	require.NoError(t, err)
	since, err := own.List(lists.Conversations.Version)
	require.NoError(t, err)
	assert.False(t, since.Whole)
	assert.Empty(t, since.Removed)
	require.Len(t, since.Changed, 1)
	assert.Equal(t, id, since.Changed[0].ID)
	assert.True(t, since.Changed[0].Locked)
	whole, err := own.List(0)
	require.NoError(t, err)
	assert.Len(t, whole.Changed, len(lists.Conversations.Changed))
}

func TestAWindowThatOpensOnAnythingElseReadsTheHomeAtOnce(t *testing.T) {
	for name, target := range map[string]tray.Target{"a panel": tray.PanelBin, "a conversation": {Panel: "conversations", Conversation: "a"}} {
		t.Run(name, func(t *testing.T) {
			launch := cli.Launch{Home: emptyHome(t, t.TempDir()), Hidden: true}
			await(t, "the window's own reading", openWithoutPainting(t, launch, target).hasReadTheHome)
		})
	}
}
