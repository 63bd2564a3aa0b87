package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

const commandVariable = "KEEPER_TEST_AS_COMMAND"

// With that variable the test binary is dsh-keeper, so that the race detector covers the commands too.
func init() {
	if os.Getenv(commandVariable) != "" {
		os.Exit(Desktop{}.Run(os.Args[1:], os.Stdout, os.Stderr))
	}
}

// spawn runs a command in a process of its own, and gives the status of its first item. Any goroutine may call it.
func (s shell) spawn(args ...string) (status string) {
	self, _ := os.Executable()
	command := exec.Command(self, append([]string{"--home", s.home, "--json"}, args...)...)
	command.Env = append(os.Environ(), commandVariable+"=1", "GORACE=atexit_sleep_ms=0")
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, _ := command.Output()
	assert.True(s.t, json.Valid(stdout) && !strings.Contains(stderr.String(), "DATA RACE"), "%v: %s%s", args, stdout, &stderr)
	item := gjson.GetBytes(stdout, "items.0")
	assert.NotEqual(s.t, "failed", item.Get("status").Str, "%v: %s", args, item.Raw)
	return item.Get("status").Str
}

func (s shell) ids(line string) (ids []string) {
	for _, id := range s.json(line, "conversations.#.id").Array() {
		ids = append(ids, id.Str)
	}
	return ids
}

// serveWindow runs what the window and the tray run, until stop is called.
func (s shell) serveWindow() (service *keeper.Service, autoArchived *atomic.Bool, stop func()) {
	service, err := keeper.Open(s.home)
	require.NoError(s.t, err)
	ctx, cancel := context.WithCancel(s.t.Context())
	var serving sync.WaitGroup
	autoArchived = new(atomic.Bool)
	serving.Go(func() {
		assert.NoError(s.t, service.Serve(ctx, func(event keeper.Event) {
			if event.Kind == keeper.EventAutoArchived {
				autoArchived.Store(true)
			}
		}))
	})
	stop = func() { cancel(); serving.Wait() }
	s.t.Cleanup(stop)
	return service, autoArchived, stop
}

func TestTheWindowSeveralCommandsAndABusyDSHShareOneHome(t *testing.T) {
	dshtest.IsolateUser(t)
	const recent = time.Hour
	root, talks := t.TempDir(), []sample.Conversation{{ID: "idle"}, {ID: "sub", Owner: "binned", Idle: recent}}
	for _, id := range []string{"queued", "binned", "moved", "marked", "shared", "busy", "contested"} {
		talks = append(talks, sample.Conversation{ID: id, Idle: recent, Creates: []string{id + ".txt"}})
	}
	home, err := sample.Build(root, sample.Spec{Workspaces: []string{"project", "other"}, Conversations: talks})
	require.NoError(t, err)
	s, all := shell{t, home}, []string{"binned", "busy", "contested", "idle", "marked", "moved", "queued", "shared", "sub"}
	project, other := filepath.Join(home, "..", "workspaces", "project"), filepath.Join(home, "..", "workspaces", "other")
	files := dshtest.Checksums(t, project)
	turnsOf := func(id string) string { return s.json("show "+id, "turns").Raw }
	untouched := turnsOf("binned") + turnsOf("sub") + turnsOf("moved") + turnsOf("shared")

	dsh := dshtest.Start(t, home)
	require.Equal(t, `["queued"]`, s.json("archive queued --yes", "items.#.status").Raw)
	s.json("config set autoArchive on", "")
	window, autoArchived, closeWindow := s.serveWindow()
	s.json("bridge install --yes", "")

	var crowd sync.WaitGroup
	var working atomic.Int32
	// Each script is repeated until the window's scheduled run has come, so that this too meets a crowd.
	repeat := func(script func()) {
		working.Add(1)
		crowd.Go(func() {
			defer working.Add(-1)
			for round := 0; (round < 2 || round < 50 && !autoArchived.Load()) && !t.Failed(); round++ {
				script()
			}
		})
	}
	must := func(args ...string) { assert.Equal(t, "done", s.spawn(args...), args) }
	// The second command may only run if the first did.
	thereAndBack := func(id string) {
		if s.spawn("delete", id, "--to", "bin", "--with-files", "--yes") == "done" {
			must("bin", "restore", id, "--yes")
		}
	}
	repeat(func() {
		must("delete", "binned", "--to", "bin", "--with-files", "--yes")
		must("bin", "restore", "binned", "--yes")
	})
	repeat(func() { must("move", "moved", "--to", other, "--yes"); must("move", "moved", "--to", project, "--yes") })
	repeat(func() { thereAndBack("contested"); thereAndBack("shared") })
	repeat(func() {
		must("unfavorite", "marked")
		must("favorite", "marked")
		s.spawn("search", "About")
	})
	repeat(func() {
		for _, request := range []change.Request{
			&remove.Request{Destination: change.Destination{To: "bin"}, Ticks: change.Ticks{WithFiles: true}}, &restore.Request{},
		} {
			request.Selected().IDs = []string{"shared"}
			plan, err := window.Apply(t.Context(), request, nil)
			if !assert.NoError(t, err) || plan.Items[0].Status != "done" {
				assert.Equal(t, "delete skipped", request.Action()+" "+plan.Items[0].Status, plan.Items[0].Why)
				break
			}
		}
		_, err := window.Marks.Set(t.Context(), "lock", []string{"marked"})
		assert.NoError(t, err)
		s.spawn("queue", "run")
	})
	defer crowd.Wait()

	said := map[string][]string{}
	for turn := 0; working.Load() > 0; turn++ {
		text := fmt.Sprint("Message ", turn, ".")
		dsh.Say("busy", text)
		said["busy"] = append(said["busy"], text)
		// DSH refuses a message while Keeper has the conversation, and must keep every one that it takes.
		prompt := map[string]any{"sessionId": "contested", "mode": "queue", "content": []map[string]string{{"type": "text", "text": text}}}
		if turn%4 == 0 && dsh.TryCall("session.prompt", prompt, nil) == nil {
			said["contested"] = append(said["contested"], text)
		}
	}
	dsh.Say("contested", "The last message.")
	said["contested"] = append(said["contested"], "The last message.")
	dsh.Await("the window's queue and schedule", func() bool { return len(s.ids("list --archived")) == 2 })
	live := dsh.Workspaces()
	closeWindow()
	dsh.Stop()

	t.Logf("DSH took %d and %d messages", len(said["busy"]), len(said["contested"]))
	for id, texts := range said {
		var kept []string
		for _, prompt := range s.json("show "+id, "turns.#.prompts.#.text|@flatten").Array()[1:] {
			kept = append(kept, prompt.Str)
		}
		assert.Equal(t, texts, kept, id)
	}
	assert.Equal(t, untouched, turnsOf("binned")+turnsOf("sub")+turnsOf("moved")+turnsOf("shared"))
	assert.Equal(t, files, dshtest.Checksums(t, project))
	assert.Equal(t, "[true,true]", s.json("show marked", "[conversation.favorite,conversation.locked]").Raw)
	for line, path := range map[string]string{"check --deep": "findings", "bin list": "entries", "queue list": "items"} {
		assert.Equal(t, "[]", s.json(line, path).Raw, line)
	}
	assert.NoFileExists(t, filepath.Join(home, "keeper", "journal.json"))
	assert.ElementsMatch(t, all, s.ids("list --all"))

	dsh = dshtest.Start(t, home)
	assert.Equal(t, live, dsh.Workspaces())
	assert.ElementsMatch(t, []string{"idle", "queued"}, live.Archived)
	assert.ElementsMatch(t, slices.DeleteFunc(slices.Clone(all), func(id string) bool { return id == "sub" }), live.Items[0].SessionIDs)
	assert.Len(t, dsh.Sessions(), len(all))
	for _, id := range live.Items[0].SessionIDs {
		assert.NotEmpty(t, dsh.History(id), id)
	}
}
