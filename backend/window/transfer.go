package window

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// Transfer has the exports, and the dialogs for an import or a move. A dialog gives "" when the user cancels.
type Transfer struct{ shell *Shell }

// Export writes a zip. Afterwards Reveal may show it, though it lies outside the home.
func (t *Transfer) Export(request transfer.ExportRequest) (change.Plan, error) {
	return t.shell.runChange(func(ctx context.Context, service *keeper.Service, progress change.Progress) (change.Plan, error) {
		plan, err := service.Transfer.Export(ctx, request, progress)
		if err == nil {
			t.shell.exported.Store(filepath.Clean(request.Out), true)
		}
		return plan, err
	})
}

// SuggestExport gives a path for a new zip in the user's folder.
func (t *Transfer) SuggestExport() (string, error) {
	folder, err := os.UserHomeDir()
	return filepath.Join(folder, time.Now().Format("dsh-conversations-2006-01-02-150405.zip")), err
}

// ExportList writes these conversations as a table with captions in the window's language, and gives its path.
func (t *Transfer) ExportList(ids []string) (string, error) {
	return withHome(t.shell, func(h *home) (string, error) {
		return h.service.Conversations.ExportList(h.ctx, ids, t.shell.language())
	})
}

// ExportFolders lists the working folders of the conversations in a zip.
func (t *Transfer) ExportFolders(zip string) ([]transfer.Folder, error) {
	return transfer.Folders(zip)
}

// CheckFolder fails unless conversations can be given this folder.
func (t *Transfer) CheckFolder(path string) error {
	_, err := change.RealFolder(path)
	return err
}

// PickFolder asks for the folder that a move, a relink or an import leads to.
func (t *Transfer) PickFolder() (string, error) {
	<-t.shell.started
	return t.shell.screen.PickFolder(wording.New("window-pick-folder").In(t.shell.language()))
}

// PickEntry asks for the folder of a bin entry that lies anywhere.
func (t *Transfer) PickEntry() (string, error) {
	<-t.shell.started
	return t.shell.screen.PickFolder(wording.New("window-pick-entry").In(t.shell.language()))
}

// PickZip asks for the zip to import.
func (t *Transfer) PickZip() (string, error) {
	<-t.shell.started
	return t.shell.screen.PickFile(wording.New("window-pick-backup").In(t.shell.language()), "zip")
}

// PickExportPath asks where to write an export.
func (t *Transfer) PickExportPath(name string) (string, error) {
	return t.shell.pickSaveFile("window-save-backup", name, "zip")
}
