package startup

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/host"
)

// The evidence that a start went well: the bridge saw DSH load all its plugins, or DSH has worked in a conversation since.
const (
	byBridge       = "bridge"
	byConversation = "conversation"
)

// startSlack covers the error in a process's start time. Only Linux gives it to no more than a second.
var startSlack = map[string]time.Duration{"linux": time.Second}[runtime.GOOS]

// booting is the time in which DSH makes its own files.
const booting = time.Minute

// Witness follows each start of DSH, and keeps a restore point for one that went well.
type Witness struct {
	*Service
	// MinUptime is how long DSH must have run. A plugin may end it just after it has loaded.
	MinUptime time.Duration

	// starts has what each running DSH started on. It is nil where that is unknown, or has been kept.
	starts map[host.Process]*state.RestorePoint
}

// Look reads nothing while no DSH is new.
func (w *Witness) Look(ctx context.Context, status host.Status, now time.Time) {
	view := w.Catalog.Last()
	if view == nil {
		return
	}
	if w.starts == nil {
		w.starts = map[host.Process]*state.RestorePoint{}
	}
	maps.DeleteFunc(w.starts, func(process host.Process, _ *state.RestorePoint) bool { return !slices.Contains(status.Hosts, process) })
	for _, process := range status.Hosts {
		point, known := w.starts[process]
		// DSH makes a profile's files as it first starts it.
		if !known && fsx.Exists(view.Home.Join("profiles", process.Profile, config.ManifestName)) {
			point = w.startedOn(view, process)
			w.starts[process] = point
		}
		if point == nil || now.Sub(process.Started) < w.MinUptime {
			continue
		}
		if point.Evidence = evidenceOf(view, status, process, now); point.Evidence != "" {
			w.starts[process] = nil
			if err := state.KeepRestorePoint(ctx, w.Layout(), *point); err != nil {
				w.User.Log.Warn("restore point", "error", err)
			}
		}
	}
}

// startedOn gives nil once a file has changed since the start: a running DSH puts up with edits that would stop a new one.
func (w *Witness) startedOn(view *catalog.View, process host.Process) *state.RestorePoint {
	names := namesOf(process.Profile)
	if process.Scripted || !process.HomeKnown || process.Started.IsZero() || slices.ContainsFunc(names, func(name string) bool { return !config.IsFile(name) }) {
		return nil
	}
	files, err := w.read(names)
	point := &state.RestorePoint{
		ID: digestOf(process.Profile, files), Profile: process.Profile, StartedAt: process.Started.UnixMilli(),
		Runtime: process.Runtime, Script: process.Script, Files: files,
	}
	if err != nil || point.Bytes() > state.MaxPointBytes {
		return nil
	}
	booted := process.Started.Add(booting)
	for _, name := range names {
		path, since := view.Home.Join(name), process.Started
		if boot.IsTemplate(path, files[name]) {
			since = booted
		}
		// Only its folder tells of a file that was deleted or renamed.
		if changedSince(path, since) || changedSince(filepath.Dir(path), booted) {
			return nil
		}
	}
	// A file can be moved in with its old time.
	for _, found := range (boot.Setup{Home: view.Home, Upgraded: view.Upgraded, Cache: w.Cache}).Check() {
		if found.Stops && slices.ContainsFunc(names, func(name string) bool { return view.Home.Join(name) == found.Path }) {
			return nil
		}
	}
	return point
}

func changedSince(path string, start time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && (info.ModTime().After(start.Add(startSlack)) || fsx.CreationTime(path).After(start.Add(startSlack)))
}

func evidenceOf(view *catalog.View, status host.Status, process host.Process, now time.Time) string {
	if slices.ContainsFunc(status.Answering, func(client *bridge.Client) bool { return client.PID == process.PID && client.Started }) {
		return byBridge
	}
	for _, c := range view.Conversations {
		// The latest come first, and a clock that was set back leaves times in the future.
		if at := time.UnixMilli(c.LastActivityAt()); len(status.Hosts) > 1 || !at.After(process.Started.Add(startSlack)) {
			break
		} else if !at.After(now) {
			return byConversation
		}
	}
	return ""
}
