package keeper_test

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/overview"
	restoring "dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/testkit/faults"
	"dsh-keeper/backend/keeper"
)

const (
	day = 24 * time.Hour
	// waitLimit only turns a hang into a failure.
	waitLimit = time.Minute
)

type talk = sample.Conversation

// fixture is an open temporary home. Its methods fail the test on an error.
type fixture struct {
	*keeper.Service
	t    *testing.T
	home layout.Home
	// user stands for the user's own folder.
	user   string
	faults *faults.Injector
}

func open(t *testing.T, conversations ...talk) *fixture {
	return openSpec(t, sample.Spec{Conversations: conversations})
}

func openSpec(t *testing.T, spec sample.Spec) *fixture {
	home, err := sample.Build(tempDir(t), spec)
	require.NoError(t, err)
	return openHome(t, home)
}

func openHome(t *testing.T, home string) *fixture {
	f := &fixture{t: t, faults: &faults.Injector{}}
	f.home = layout.Home{Dir: home, Writer: f.faults.Writer()}
	// Steps name the Trash by its real path.
	f.user, _ = filepath.EvalSymlinks(tempDir(t))
	f.reopen()
	return f
}

func userIn(folder string) change.User {
	return change.User{
		Trash: filepath.Join(folder, "data", "Trash"), Forge: plugins.ForgeFolder(filepath.Join(folder, "forge")),
		Log: slog.New(slog.DiscardHandler), LogPath: filepath.Join(folder, "config", "keeper.log"),
	}
}

// startLog has the service write Keeper's log until it is reopened.
func (f *fixture) startLog() { f.User.Log = logbook.New(f.User.LogPath) }

// reopen forgets all that was read, as a new process would.
func (f *fixture) reopen() {
	var err error
	f.Service, err = keeper.OpenFor(userIn(f.user), f.home)
	require.NoError(f.t, err)
	f.Hurry()
}

// trash is where recycled entries go. Only Linux lets a test have a system's bin of its own.
func (f *fixture) trash() string {
	if runtime.GOOS != "linux" {
		f.t.Skip("would use the user's own bin")
	}
	return filepath.Join(f.user, "data", "Trash", "files")
}

func archive(ids ...string) asked   { return asked{Action: "archive", IDs: ids} }
func unarchive(ids ...string) asked { return asked{Action: "unarchive", IDs: ids} }
func restore(ids ...string) asked   { return asked{Action: "restore", IDs: ids} }
func remove(ids ...string) asked {
	return asked{Action: "delete", IDs: ids, To: "bin"}
}
func clean(ids ...string) asked { return asked{Action: "clean", IDs: ids, To: "bin"} }

// outcomes gives each item's status, with its reason's code after a colon if it has one.
type outcomes map[string]string

func outcomesOf(items []change.Result) outcomes {
	all := outcomes{}
	for _, item := range items {
		if all[item.ID] = item.Status; item.Why != nil {
			all[item.ID] += ": " + item.Why.Code
		}
	}
	return all
}

func (f *fixture) preview(request asked) change.Plan {
	f.t.Helper()
	plan, err := f.Preview(f.t.Context(), request)
	require.NoError(f.t, err)
	return plan
}

func (f *fixture) apply(request asked) change.Plan {
	f.t.Helper()
	plan, err := f.Apply(f.t.Context(), request, nil)
	require.NoError(f.t, err)
	return plan
}

func (f *fixture) expect(request asked, want outcomes) change.Plan {
	f.t.Helper()
	plan := f.apply(request)
	require.Equal(f.t, want, outcomesOf(plan.Items))
	return plan
}

// do applies a request all of whose items must succeed.
func (f *fixture) do(request asked) change.Plan {
	f.t.Helper()
	plan := f.apply(request)
	require.NotEmpty(f.t, plan.Items)
	for _, item := range plan.Items {
		require.Equal(f.t, "done", item.Status, "%s: %v", item.ID, item.Why)
	}
	return plan
}

func (f *fixture) runQueue() outcomes {
	f.t.Helper()
	items, err := f.RunQueue(f.t.Context(), nil)
	require.NoError(f.t, err)
	return outcomesOf(items)
}

func (f *fixture) queue() change.Queue {
	f.t.Helper()
	queue, err := f.Queue()
	require.NoError(f.t, err)
	return queue
}

func (f *fixture) overview() overview.Overview {
	f.t.Helper()
	overview, err := f.Overview.Read(f.t.Context())
	require.NoError(f.t, err)
	return overview
}

func (f *fixture) ids(filter conversations.Filter) []string {
	f.t.Helper()
	rows, err := f.Conversations.List(f.t.Context(), filter)
	require.NoError(f.t, err)
	ids := []string{}
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	slices.Sort(ids)
	return ids
}

func (f *fixture) all() []string      { return f.ids(conversations.Filter{All: true}) }
func (f *fixture) archived() []string { return f.ids(conversations.Filter{Archived: true}) }

func (f *fixture) row(id string) conversations.Conversation {
	f.t.Helper()
	rows, err := f.Conversations.List(f.t.Context(), conversations.Filter{All: true, IDs: []string{id}})
	require.NoError(f.t, err)
	require.Len(f.t, rows, 1, id)
	return rows[0]
}

func (f *fixture) dir(id string) string { return filepath.Dir(f.row(id).Log) }

func (f *fixture) entries() []restoring.BinEntry {
	f.t.Helper()
	entries, err := f.Bin.List(f.t.Context())
	require.NoError(f.t, err)
	return entries
}

func (f *fixture) findings() []catalog.Finding {
	f.t.Helper()
	findings, err := f.Doctor.Check(f.t.Context())
	require.NoError(f.t, err)
	return findings
}

func (f *fixture) registry() *registry.Registry {
	f.t.Helper()
	read, err := registry.Read(f.home.Registry())
	require.NoError(f.t, err)
	return read
}

func (f *fixture) set(key, value string) {
	f.t.Helper()
	require.NoError(f.t, f.Settings.Set(f.t.Context(), key, value))
}

func (f *fixture) write(path, text string) {
	f.t.Helper()
	require.NoError(f.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(f.t, os.WriteFile(path, []byte(text), 0o600))
}

func (f *fixture) read(path string) string {
	f.t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(f.t, err)
	return string(data)
}

// logs hashes everything under sessions/, and dshFiles everything but Keeper's own folder.
func (f *fixture) logs() map[string]string { return dshtest.Checksums(f.t, f.home.Sessions()) }

func (f *fixture) dshFiles() map[string]string {
	sums := dshtest.Checksums(f.t, f.home.Dir)
	maps.DeleteFunc(sums, func(path, _ string) bool { return strings.HasPrefix(path, "keeper/") })
	return sums
}

// serve runs Serve for the rest of the test, and gives a function that waits for the next event that matches.
func (f *fixture) serve() (await func(what string, matches func(keeper.Event) bool) keeper.Event) {
	events := make(chan keeper.Event, 10_000)
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	service := f.Service
	serving.Go(func() { _ = service.Serve(ctx, func(event keeper.Event) { events <- event }) })
	f.t.Cleanup(func() {
		stop()
		serving.Wait()
	})
	return func(what string, matches func(keeper.Event) bool) keeper.Event {
		f.t.Helper()
		for timeout := time.After(waitLimit); ; {
			select {
			case event := <-events:
				if matches(event) {
					return event
				}
			case <-timeout:
				require.FailNow(f.t, "no event for "+what)
			}
		}
	}
}

func ofKind(kind string) func(keeper.Event) bool {
	return func(event keeper.Event) bool { return event.Kind == kind }
}
