package moves

import (
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

// bySessionTools gives the moves that this plugin made of the conversation in a home's folder.
func bySessionTools(dir string) (history History) {
	var file struct {
		Relocations []struct {
			SessionID, From, To string
			At                  int64
		}
	}
	// The plugin too takes a damaged file for an empty one.
	_, _ = fsx.ReadJSON(layout.Home{Dir: filepath.Join(dir, "..", "..", "..")}.SessionToolsState(), &file)
	for _, one := range file.Relocations {
		if layout.Bare(layout.EncodeSegment(one.SessionID)) == layout.Bare(filepath.Base(dir)) {
			history = append(history, Move{At: one.At, From: one.From, To: one.To, Whole: true})
		}
	}
	return history
}
