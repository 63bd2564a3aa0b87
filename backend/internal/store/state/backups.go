package state

import (
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Backups is what a home remembers of its backups, so that it can tell of them while their drive is away.
type Backups struct {
	// Token is random. It keeps a new home at the same path from taking over the backups of a lost one.
	Token string `json:"token"`
	// Sets go by their folder.
	Sets map[string]BackupSet `json:"sets"`
}

// BackupSet is how the backups into one folder went.
type BackupSet struct {
	LastAt int64 `json:"lastAt,omitempty"`
	// Failure is that of the last try, at TriedAt. That may still have made a backup, which then lacks something.
	TriedAt int64           `json:"triedAt,omitempty"`
	Failure *wording.Reason `json:"failure,omitempty"`
	// Recheck says that damage was found there, which the next backup mends as far as the home can.
	Recheck bool `json:"recheck,omitempty"`
}

// BackupStatus is how the backups into the setting's folder stand.
type BackupStatus struct {
	LastAt *int64 `json:"lastAt"`
	// NextAt is null while the schedule is off, and in the past while a backup is due.
	NextAt *int64 `json:"nextAt"`
	// Problem is that of the last try. Warning is set once the user should hear of it unasked.
	Problem *wording.Reason `json:"problem"`
	Warning *wording.Reason `json:"warning"`
}

func backupsPath(home layout.Home) string { return home.Keeper("backups.json") }

// ReadBackups reads that record.
func ReadBackups(home layout.Home) (backups Backups, err error) {
	_, err = fsx.ReadVersioned(backupsPath(home), formatVersion, &backups)
	if backups.Sets == nil {
		backups.Sets = map[string]BackupSet{}
	}
	return backups, err
}

// EditBackups changes it. A file that cannot be read is left as it is.
func EditBackups(home layout.Home, edit func(*Backups)) error {
	return WithMarksLock(home, func() error {
		backups, err := ReadBackups(home)
		if err != nil {
			return err
		}
		edit(&backups)
		return editDocument(home.Writer, backupsPath(home), map[string]any{"token": backups.Token, "sets": backups.Sets})
	})
}

// CheckOutside refuses a folder for backups that would be lost with the home, or that depends on where Keeper was started.
func CheckOutside(home layout.Home, folder string) error {
	if !filepath.IsAbs(folder) {
		return wording.New("backup-not-whole-path", "path", folder)
	}
	// Each of these may be a link to elsewhere, which a backup follows.
	for _, root := range []string{home.Dir, home.Sessions(), home.Join("attachments"), home.Join("skills"), home.Join(plugins.PresetsFolder)} {
		for _, at := range []string{filepath.Clean(folder), fsx.Resolve(folder)} {
			for ; filepath.Dir(at) != at; at = filepath.Dir(at) {
				if layout.SameFolder(at, root) {
					return wording.New("backup-in-home", "path", folder)
				}
			}
		}
	}
	return nil
}
