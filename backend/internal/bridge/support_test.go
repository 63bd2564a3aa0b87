package bridge

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

// patience only turns a hang into a failure.
const patience = time.Minute

type object = map[string]any

func eventually(t *testing.T, what string, reached func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !reached(); time.Sleep(10 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting for %s", what)
	}
}

func realFolder(t *testing.T) string {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	return folder
}

func installedHome(t *testing.T) layout.Home {
	t.Helper()
	home := layout.Home{Dir: realFolder(t)}
	require.NoError(t, Install(home))
	return home
}

// olderPackage is the plugin as another build of Keeper would have it.
func olderPackage() pluginPackage {
	sources := pluginSources()
	sources["index.js"] = append(sources["index.js"], "// another build\n"...)
	return assemble(sources)
}

func awaitBridge(t *testing.T, home layout.Home) (client *Client) {
	t.Helper()
	eventually(t, "a bridge", func() bool {
		found := Find(t.Context(), home)
		if len(found) == 1 {
			client = found[0]
		}
		return client != nil
	})
	return client
}

// requireReason checks an error's code, and that both languages have words for it.
func requireReason(t *testing.T, err error, code string) {
	t.Helper()
	var reason *wording.Reason
	require.ErrorAs(t, err, &reason)
	require.Equal(t, code, reason.Code, reason.Error())
	for _, language := range []string{wording.English, wording.Chinese} {
		require.NotContains(t, reason.In(language), code)
	}
}

func requireRefused(t *testing.T, err error, code string) {
	t.Helper()
	requireReason(t, err, code)
	_, unavailable := errors.AsType[*UnavailableError](err)
	require.False(t, unavailable)
}

func requireUnavailable(t *testing.T, err error, code string) {
	t.Helper()
	requireReason(t, err, code)
	require.ErrorAs(t, err, new(*UnavailableError))
}

func requireBusy(t *testing.T, err error, id string, doing ...string) {
	t.Helper()
	requireReason(t, err, "bridge-busy")
	require.Equal(t, &BusyError{ID: id, Doing: doing}, err)
}

// bridged is a real DSH with the plugin in it and one workspace.
type bridged struct {
	*dshtest.DSH
	*Client
	home               layout.Home
	project, workspace string
}

func startBridged(t *testing.T) *bridged {
	t.Helper()
	dshtest.Installed(t)
	b := &bridged{home: installedHome(t), project: realFolder(t)}
	dshtest.AddPolicy(t, b.home.Dir)
	b.boot(t)
	b.workspace = b.DSH.CreateWorkspace(b.project)
	return b
}

func (b *bridged) boot(t *testing.T) {
	t.Helper()
	b.DSH = dshtest.Start(t, b.home.Dir)
	b.Client = awaitBridge(t, b.home)
}

// Prompt is DSH's own, and not the bridge's.
func (b *bridged) Prompt(id, text string) { b.DSH.Prompt(id, text) }

// begin starts a conversation, and returns once its first turn has asked for every reply. The prompt becomes its title.
func (b *bridged) begin(title string, replies ...dshtest.Reply) string {
	id := b.CreateSession(dshtest.NewSession{WorkspaceID: b.workspace})
	asked := len(b.Model().Requests()) + len(replies)
	b.Model().Next(replies...)
	b.Prompt(id, title)
	b.Await("the model to be asked", func() bool { return len(b.Model().Requests()) >= asked })
	return id
}

func (b *bridged) converse(title string, replies ...dshtest.Reply) string {
	id := b.begin(title, replies...)
	b.WaitIdle(id)
	return id
}

func (b *bridged) cancel(id string) {
	b.Call("session.cancel", object{"sessionId": id}, nil)
	b.WaitIdle(id)
}

func (b *bridged) titles() map[string]string {
	titles := map[string]string{}
	for _, session := range b.Sessions() {
		titles[session.ID] = session.Title
	}
	return titles
}

// delete takes the steps that Keeper takes, and gives the place where the folder went.
func (b *bridged) delete(t *testing.T, id string) (binned string) {
	t.Helper()
	release, err := b.Hold(t.Context(), []string{id})
	require.NoError(t, err)
	defer release()
	binned = b.home.Join("binned-" + id)
	require.NoError(t, os.Rename(b.home.SessionFolder(b.project, id), binned))
	require.NoError(t, b.Forget(t.Context(), id))
	require.NoError(t, b.DropCache(t.Context(), []string{id}))
	return binned
}

func (b *bridged) restore(t *testing.T, id, binned, before string) {
	t.Helper()
	release, err := b.Hold(t.Context(), []string{id})
	require.NoError(t, err)
	defer release()
	require.NoError(t, os.Rename(binned, b.home.SessionFolder(b.project, id)))
	require.NoError(t, b.Attach(t.Context(), id, b.workspace, before))
	require.NoError(t, b.RebuildCache(t.Context(), []string{id}))
	require.NoError(t, b.Refresh(t.Context(), []string{id}, nil))
}

// listener keeps what Follow reports.
type listener struct {
	mutex  sync.Mutex
	events []Event
	// lags has, for each kind, how long after it happened the last event was heard.
	lags map[string]time.Duration
	stop func()
}

func listen(t *testing.T, home layout.Home) *listener {
	ctx, cancel := context.WithCancel(t.Context())
	var following sync.WaitGroup
	l := &listener{lags: map[string]time.Duration{}, stop: func() { cancel(); following.Wait() }}
	following.Go(func() {
		Follow(ctx, home, func(event Event) {
			l.mutex.Lock()
			defer l.mutex.Unlock()
			l.events = append(l.events, event)
			l.lags[event.Kind] = time.Since(time.UnixMilli(event.At))
		})
	})
	t.Cleanup(l.stop)
	return l
}

// take waits for the first event of a kind and conversation that was not taken before.
func (l *listener) take(t *testing.T, kind, session string) (event Event) {
	t.Helper()
	eventually(t, kind+" "+session, func() bool {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		at := slices.IndexFunc(l.events, func(e Event) bool { return e.Kind == kind && e.Session == session })
		if at >= 0 {
			event = l.events[at]
			l.events = slices.Delete(l.events, at, at+1)
		}
		return at >= 0
	})
	return event
}

// kinds gives those of the events not yet taken, in order and without Activity.
func (l *listener) kinds() (kinds []string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, event := range l.events {
		if event.Kind != Activity {
			kinds = append(kinds, event.Kind)
		}
	}
	return kinds
}
