package rewind

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// VersionRequest puts one version of a file back. Its item is about the conversation that left or found that version.
// Naming that conversation saves reading the others.
type VersionRequest struct {
	change.Selection
	Path    string `json:"path,omitempty"`
	Version string `json:"version,omitempty"`
	shown
}

// Action implements change.Request.
func (VersionRequest) Action() string { return "restore-file" }

// RestoreFile declares the action.
var RestoreFile = change.Action{Request: &VersionRequest{}, Plan: change.Typed(planVersion), Undo: undo, Traits: change.Traits{
	Concerns: change.Concerns{Files: true}, FindsItems: true,
}}

func planVersion(ctx context.Context, current *change.State, request VersionRequest) ([]*change.Item, error) {
	if !filepath.IsAbs(request.Path) {
		return nil, wording.New("request-bad", "key", "path", "value", request.Path)
	}
	versions, _, err := rollback.Versions(ctx, current, request.Path, request.IDs...)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(versions, func(v rollback.Version) bool { return strings.EqualFold(v.ID(), strings.TrimSpace(request.Version)) })
	if at < 0 {
		return nil, wording.New("history-no-version", "path", request.Path, "version", request.Version)
	}
	item := change.NewItem(request.Action(), versions[at].KnownFrom)
	if item.Refuse(current.GuardQuiet(item.Conversation)) {
		return []*change.Item{item}, nil
	}
	back := versions[at].Plan(current)
	request.addFiles(item, back, choice{ticks: change.Ticks{WithFiles: true}})
	switch file := back.Files[0]; {
	case file.Already:
		item.Satisfy(file.Why)
	case !complete(current, item):
		item.Skip(file.Why)
	}
	return []*change.Item{item}, nil
}
