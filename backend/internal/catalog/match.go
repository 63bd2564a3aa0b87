package catalog

import (
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// InWorkspace takes a workspace's title, id or folder, or a folder that only ungrouped conversations have.
func (v *View) InWorkspace(typed string) (func(*Conversation) bool, error) {
	if typed == "" {
		return func(*Conversation) bool { return true }, nil
	}
	folder, _ := filepath.Abs(typed)
	if resolved, err := fsx.RealPath(folder); err == nil {
		folder = resolved
	}
	// A folder that is gone cannot tell how it was spelled, and Windows ignores case.
	isFolder := func(path string) bool {
		return path == folder || runtime.GOOS == "windows" && strings.EqualFold(path, folder)
	}
	named := func(workspace *registry.Workspace) bool {
		return workspace != nil && (workspace.ID == typed || strings.EqualFold(workspace.Title, typed) ||
			workspace.Path == typed || isFolder(workspace.Path))
	}
	if slices.ContainsFunc(v.Registry.Workspaces, named) {
		return func(c *Conversation) bool { return named(c.Workspace) }, nil
	}
	inFolder := func(c *Conversation) bool { return isFolder(c.RealCwd) || isFolder(c.Header.Cwd) }
	if slices.ContainsFunc(v.Conversations, inFolder) {
		return inFolder, nil
	}
	return nil, wording.New("workspace-not-found", "workspace", typed).Because(v.RegistryErr)
}

const maxMatchesNamed = 20

// MatchID gives the id that a text is, or uniquely starts. A text that matches nothing stays as it is.
func MatchID(sorted []string, text string) (string, error) {
	bare := layout.Bare(text)
	if bare == "" {
		return "", wording.New("id-empty")
	}
	if _, whole := slices.BinarySearch(sorted, text); whole {
		return text, nil
	}
	var matches []string
	for _, id := range sorted {
		if layout.Bare(id) == bare {
			return id, nil
		}
		if strings.HasPrefix(id, text) || strings.HasPrefix(layout.Bare(id), bare) {
			matches = append(matches, id)
		}
	}
	switch more := len(matches) - maxMatchesNamed; {
	case len(matches) == 0:
		return text, nil
	case len(matches) == 1:
		return matches[0], nil
	case more > 0:
		matches = append(matches[:maxMatchesNamed], "+"+strconv.Itoa(more))
	}
	return "", wording.New("id-ambiguous", "id", text, "matches", strings.Join(matches, ", "))
}
