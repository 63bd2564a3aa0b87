package window

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Desktop gives the page the clipboard, the file manager and the browser.
type Desktop struct{ shell *Shell }

// CopyText puts text on the clipboard.
func (d *Desktop) CopyText(text string) error {
	<-d.shell.started
	return d.shell.screen.CopyText(text)
}

// OpenLink opens a link of a conversation in the browser or the mail program. Any other scheme could start a program.
func (d *Desktop) OpenLink(link string) error {
	<-d.shell.started
	address, err := url.Parse(link)
	if err != nil || address.Scheme != "mailto" && (address.Scheme != "http" && address.Scheme != "https" || address.Host == "") {
		return wording.New("window-link-refused")
	}
	if err := d.shell.screen.OpenURL(asOneArgument(link)); err != nil {
		return errors.Join(wording.New("window-link-not-opened", "link", link), err)
	}
	return nil
}

// asOneArgument matters on Windows, which puts the address into the browser's command line as it is.
var asOneArgument = strings.NewReplacer(" ", "%20", `"`, "%22", `\`, "%5C").Replace

// Reveal shows the home, a path inside it or an export in the file manager.
func (d *Desktop) Reveal(path string) error {
	path = filepath.Clean(path)
	_, err := withHome(d.shell, func(h *home) (struct{}, error) { return struct{}{}, checkInsideHome(h.Path, path) })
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
