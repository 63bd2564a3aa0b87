package window

import (
	"context"
	"errors"

	"dsh-keeper/backend/internal/capability/backups"
	"dsh-keeper/backend/internal/wording"
)

// Backups takes, lists and verifies backups. An empty folder stands for the setting's. A restore is a change like any other.
type Backups struct{ shell *Shell }

// List gives the backups in a folder, the newest first.
func (b *Backups) List(from string) ([]backups.Summary, error) {
	return withHome(b.shell, func(h *home) ([]backups.Summary, error) { return h.service.Backups.List(from) })
}

// Browse gives what one backup holds.
func (b *Backups) Browse(from, id string) (backups.Contents, error) {
	return withHome(b.shell, func(h *home) (backups.Contents, error) { return h.service.Backups.Browse(h.ctx, from, id) })
}

// Create takes a backup now. It gives null if that was cancelled.
func (b *Backups) Create() (*backups.Created, error) {
	return withBackups(b.shell, func(ctx context.Context, h *home) (backups.Created, error) {
		return h.service.Backups.Create(ctx, "", b.shell.progress("backups"))
	})
}

// Verify reads a folder's backups back. It gives null if that was cancelled.
func (b *Backups) Verify(from string) (*backups.Verified, error) {
	return withBackups(b.shell, func(ctx context.Context, h *home) (backups.Verified, error) {
		return h.service.Backups.Verify(ctx, from, b.shell.progress("backups"))
	})
}

func withBackups[T any](s *Shell, work func(context.Context, *home) (T, error)) (*T, error) {
	return withHome(s, func(h *home) (*T, error) {
		defer s.stay()()
		defer s.rereadInTray()
		defer context.AfterFunc(h.ctx, h.backups.cancel)()
		result, err := work(h.backups.context(), h)
		if errors.Is(err, context.Canceled) {
			return nil, nil
		}
		return &result, err
	})
}

// Cancel stops a backup or a verification that the window began.
func (b *Backups) Cancel() { b.shell.current().backups.cancel() }

// PickFolder asks for the folder with the backups. It gives "" when the user cancels.
func (b *Backups) PickFolder() (string, error) {
	<-b.shell.started
	return b.shell.screen.PickFolder(wording.New("window-pick-backups").In(b.shell.language()))
}

// Reveal shows in the file manager where a backup lies.
func (b *Backups) Reveal(from, id string) error {
	all, err := b.List(from)
	for _, one := range all {
		if one.Backup == id {
			return b.shell.reveal(one.Folder)
		}
	}
	return errors.Join(err, wording.New("backup-not-found", "backup", id, "path", from))
}
