// Package startup gets DSH to start where reading its files shows no cause: it keeps restore points of the
// configuration, tries to start DSH on a copy, and switches plugins off and on.
package startup

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/wording"
)

// Service looks after one home's start.
type Service struct {
	*change.Engine
	// Cache is the doctor's.
	Cache *boot.Cache

	lastTrial atomic.Pointer[Trial]
}

func (s *Service) setupOf(current *change.State) boot.Setup {
	return boot.Setup{Home: current.Home, Upgraded: current.Upgraded, Cache: s.Cache}
}

// namesOf gives the files that decide whether a profile starts, but for the credentials.
func namesOf(profile string) []string {
	folder := "profiles/" + profile + "/"
	return []string{layout.PatchName, config.SettingsName, folder + config.ManifestName, folder + layout.PatchName, folder + config.CompatibilityName}
}

// read leaves out the files that do not exist.
func (s *Service) read(names []string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, name := range names {
		data, err := s.Cache.Read(s.Layout().Join(name))
		if err != nil {
			return nil, wording.Of(err)
		} else if data != nil {
			files[name] = data
		}
	}
	return files, nil
}

func digestOf(profile string, files map[string][]byte) string {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, profile)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintf(hash, "%s %d %s", name, len(files[name]), files[name])
	}
	return fmt.Sprintf("%.4x", hash.Sum(nil))
}

// Plugins lists the plugins that can be switched off and on.
func (s *Service) Plugins(ctx context.Context) ([]boot.Plugin, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	return s.setupOf(current).Plugins(), nil
}

// SwitchRequest switches plugins off, or on. Its ids are those that Plugins gives.
type SwitchRequest struct {
	change.Selection
	On bool `json:"on,omitempty"`
}

// Action implements change.Request.
func (SwitchRequest) Action() string { return "switch-plugin" }

var editsFiles = change.Traits{Concerns: change.Concerns{Files: true}}

// Switch declares the action.
func (s *Service) Switch() change.Action {
	return change.Action{Request: &SwitchRequest{}, Plan: change.Typed(s.planSwitch), Traits: editsFiles}
}

// planSwitch gives the first item the edits of all, since several may be in one file.
func (s *Service) planSwitch(_ context.Context, current *change.State, request SwitchRequest) (items []*change.Item, _ error) {
	setup, state := s.setupOf(current), map[bool]string{false: "off", true: "on"}[request.On]
	plugins := setup.Plugins()
	var first *change.Item
	var ids []string
	var edits []config.Edit
	for _, id := range request.IDs {
		item := &change.Item{ID: id, Action: request.Action(), Status: change.Planned}
		items = append(items, item)
		if at := slices.IndexFunc(plugins, func(plugin boot.Plugin) bool { return plugin.ID == id }); at >= 0 {
			if item.Title = plugins[at].Name; plugins[at].On == request.On {
				item.Satisfy(wording.New("plugin-is-" + state))
			}
		}
		together, err := setup.Switch(request.On, append(slices.Clone(ids), id)...)
		if item.Refuse(err, current.GuardFinished(id)) || item.Refuse(newStop(setup, together)) {
			continue
		}
		item.Remark(wording.New("plugin-goes-" + state))
		if ids, edits, item.Within = append(ids, id), together, first; first == nil {
			first = item
		}
	}
	if first != nil {
		current.PlanEdits(first, edits...)
	}
	return items, nil
}

func after(setup boot.Setup, edits []config.Edit) boot.Setup {
	setup.Instead = map[string][]byte{}
	for _, edit := range edits {
		setup.Instead[edit.Path] = edit.New
	}
	return setup
}

// newStop refuses edits that give DSH a further reason not to start.
func newStop(setup boot.Setup, edits []config.Edit) error {
	// Lines move, so they are no part of what is compared.
	gist := func(cause *wording.Reason) string {
		return strings.Join([]string{cause.Code, cause.Values["path"], cause.Values["plugin"]}, "\n")
	}
	known := map[string]bool{}
	for _, found := range setup.Check() {
		for _, cause := range found.Causes {
			known[gist(cause)] = true
		}
	}
	for _, found := range after(setup, edits).Check() {
		if at := slices.IndexFunc(found.Causes, func(cause *wording.Reason) bool { return !known[gist(cause)] }); at >= 0 && found.Stops {
			return wording.New("would-stop-dsh").Because(found.Causes[at])
		}
	}
	return nil
}
