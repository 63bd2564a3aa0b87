package state

import (
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

func importsPath(home layout.Home) string { return home.Keeper("plugins.json") }

// ReadImports gives what was imported from the plugins: by each offer's id, a digest of what it held then.
func ReadImports(home layout.Home) (map[string]string, error) {
	var file struct{ Imported map[string]string }
	_, err := fsx.ReadVersioned(importsPath(home), formatVersion, &file)
	if file.Imported == nil {
		file.Imported = map[string]string{}
	}
	return file.Imported, err
}

// NoteImport records that an offer was taken.
func NoteImport(home layout.Home, id, digest string) error {
	imported, err := ReadImports(home)
	if err != nil {
		return err
	}
	imported[id] = digest
	return editDocument(home.Writer, importsPath(home), map[string]any{"imported": imported})
}
