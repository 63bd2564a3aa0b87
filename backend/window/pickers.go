package window

import "dsh-keeper/backend/internal/wording"

// Each picker gives "" when the user cancels.

// PickFolder asks for the folder that a move, a relink or an import leads to.
func (s *Shell) PickFolder() (string, error) {
	<-s.started
	return s.screen.PickFolder(wording.New("window-pick-folder").In(s.language()))
}

// PickZip asks for the zip to import.
func (s *Shell) PickZip() (string, error) {
	<-s.started
	return s.screen.PickFile(wording.New("window-pick-backup").In(s.language()), "zip")
}

// PickZipPlace asks where to write an export.
func (s *Shell) PickZipPlace(name string) (string, error) {
	return s.pickSaveFile("window-save-backup", name, "zip")
}

func (s *Shell) pickSaveFile(titleCode, name, extension string) (string, error) {
	<-s.started
	return s.screen.PickSaveFile(wording.New(titleCode).In(s.language()), name, extension)
}
