package bridge

import (
	"bytes"
	"encoding/json"
	"slices"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

const pageStateVersion = 1

// PageState is what the plugin's half in DSH's page needs of Keeper. It is a file, so that it holds with Keeper closed.
type PageState struct {
	HideUngrouped bool `json:"hideUngrouped"`
	Muted         bool `json:"muted"`
	BinEntries    int  `json:"binEntries"`
	// Executable is Keeper's absolute path. Without it the page offers nothing that would start Keeper.
	Executable string   `json:"executable"`
	Favorites  []string `json:"favorites"`
	Locked     []string `json:"locked"`
}

// WritePageState writes the state, unless the file already has it. Open pages follow within a second.
func WritePageState(home layout.Home, state PageState) error {
	state.Favorites, state.Locked = sortedCopy(state.Favorites), sortedCopy(state.Locked)
	text, err := json.MarshalIndent(struct {
		Version int `json:"version"`
		PageState
	}{pageStateVersion, state}, "", "  ")
	if err != nil {
		return err
	}
	text = append(text, '\n')
	path := pageStatePath(home)
	if old, err := fsx.ReadFile(path); err == nil && bytes.Equal(old, text) {
		return nil
	}
	return asReason(home.Writer.WriteFile(path, text))
}

func sortedCopy(ids []string) []string {
	sorted := append([]string{}, ids...)
	slices.Sort(sorted)
	return sorted
}

// ReadPageState gives what was last written, or as much of it as can be read.
func ReadPageState(home layout.Home) (state PageState) {
	_, _ = fsx.ReadVersioned(pageStatePath(home), pageStateVersion, &state)
	return state
}

func pageStatePath(home layout.Home) string { return home.Keeper("bridge", "page.json") }
