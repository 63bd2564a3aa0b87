package window

import (
	"errors"
	"os"
	"path/filepath"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Desktop gives the page the clipboard and the file manager.
type Desktop struct{ shell *Shell }

// CopyText puts text on the clipboard.
func (d *Desktop) CopyText(text string) error {
	<-d.shell.started
	return d.shell.screen.CopyText(text)
}

// Reveal shows the home, a path inside it or an export in the file manager.
func (d *Desktop) Reveal(path string) error {
	path = filepath.Clean(path)
	_, err := withHome(d.shell, func(h *home) (struct{}, error) { return struct{}{}, checkInsideHome(h.path, path) })
	if _, exported := d.shell.exported.Load(path); err != nil && !exported {
		return err
	}
	return d.shell.reveal(path)
}

func (s *Shell) reveal(path string) error {
	if err := s.screen.Reveal(path); err != nil {
		return errors.Join(wording.New("window-no-file-manager", "path", path), err)
	}
	return nil
}

func checkInsideHome(home, path string) error {
	if path != home {
		if err := fsx.Confine(home, path); err != nil {
			return err
		}
	}
	_, err := os.Lstat(path)
	return err
}
