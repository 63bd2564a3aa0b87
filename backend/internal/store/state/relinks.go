package state

import (
	"slices"
	"strings"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
)

func relinksPath(home layout.Home) string { return home.Keeper("relinks.json") }

// ReadRelinks gives where workspaces' folders went, for what lay in a bin meanwhile.
func ReadRelinks(home layout.Home) (moves.History, error) {
	var file struct{ Moves moves.History }
	_, err := fsx.ReadVersioned(relinksPath(home), formatVersion, &file)
	return file.Moves, err
}

// NoteRelink adds one to them.
func NoteRelink(home layout.Home, move moves.Move) error {
	earlier, err := ReadRelinks(home)
	if err != nil {
		return err
	}
	// A relink that was cut short has noted it already.
	if last := len(earlier) - 1; last >= 0 && earlier[last].From == move.From && earlier[last].To == move.To {
		earlier = earlier[:last]
	}
	return editDocument(home.Writer, relinksPath(home), map[string]any{"moves": append(earlier, move)})
}

// NamesFolder says whether an entry of AutoArchiveProtectWorkspaces is a fragment of a folder's path.
func NamesFolder(entry, folder string) bool {
	return folder != "" && strings.Contains(fold(folder)+"/", fold(entry))
}

// fold evens out case and slashes, and drops the quotes of Explorer's "Copy as path".
func fold(path string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Trim(path, `"`), `\`, "/"))
}

// ProtectFolders adds entries to AutoArchiveProtectWorkspaces.
func ProtectFolders(home layout.Home, folders []string) error {
	if len(folders) == 0 {
		return nil
	}
	settings, err := ReadSettings(home)
	if err != nil {
		return err
	}
	return editDocument(home.Writer, SettingsPath(home), map[string]any{
		"autoArchiveProtectWorkspaces": slices.Concat(settings.AutoArchiveProtectWorkspaces, folders),
	})
}
