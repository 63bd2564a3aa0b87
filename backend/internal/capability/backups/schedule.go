package backups

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

const (
	day = 24 * time.Hour
	// retryAfter follows a failure. A drive that is away is looked for at every turn.
	retryAfter = 15 * time.Minute
	// grace is how long after a backup was due its drive may stay away with no warning.
	grace = day
)

var intervals = map[string]time.Duration{"hourly": time.Hour, "daily": day, "weekly": 7 * day}

// Status is how the backups into the setting's folder stand. Telling it never touches that drive.
type Status struct {
	LastAt *int64 `json:"lastAt"`
	// NextAt is null while the schedule is off, and in the past while a backup is due.
	NextAt *int64 `json:"nextAt"`
	// Problem is that of the last try. Warning is set once the user should hear of it unasked.
	Problem *wording.Reason `json:"problem"`
	Warning *wording.Reason `json:"warning"`
}

// Status gives the status at this time.
func (s *Service) Status(settings state.Settings, now time.Time) (status Status) {
	if settings.BackupFolder == "" {
		return status
	}
	known, err := state.ReadBackups(s.Layout())
	set := known.Sets[string(s.setIn(filepath.Clean(settings.BackupFolder), known.Token))]
	if !filepath.IsAbs(settings.BackupFolder) {
		err = wording.New("backup-not-whole-path", "path", settings.BackupFolder)
	}
	if status.LastAt, status.Problem = jsonx.OrNull(set.LastAt), set.Failure; err != nil {
		status.Problem = wording.Of(err)
	}
	interval := intervals[settings.BackupSchedule]
	if interval == 0 {
		return status
	}
	due := time.UnixMilli(set.LastAt).Add(interval)
	// A clock that was set back must not put backups off.
	if set.LastAt == 0 || set.LastAt > now.UnixMilli() {
		due = now
	}
	next := due
	switch isAway := status.Problem.Is(backup.ErrAway); {
	case isAway && (set.LastAt == 0 || now.Sub(due) > grace):
		status.Warning = wording.New("backup-overdue").Because(status.Problem)
	case isAway || status.Problem == nil:
	case err == nil && set.TriedAt == set.LastAt:
		status.Warning = status.Problem
	default:
		if status.Warning, next = wording.New("backup-failed").Because(status.Problem), now; set.TriedAt <= now.UnixMilli() {
			next = time.UnixMilli(set.TriedAt).Add(retryAfter)
		}
	}
	status.NextAt = new(next.UnixMilli())
	return status
}

// RunIfDue takes the scheduled backup, and gives the status afterwards with that backup's notes.
func (s *Service) RunIfDue(ctx context.Context, now time.Time) (status Status, notes []*wording.Reason) {
	isDue := func() bool {
		settings, err := state.ReadSettings(s.Layout())
		if status = s.Status(settings, now); err != nil && settings.BackupFolder == "" && s.hasBackedUp() {
			status.Warning = wording.New("backup-failed").Because(err)
		}
		return status.NextAt != nil && *status.NextAt <= now.UnixMilli()
	}
	if !isDue() {
		return status, nil
	}
	// Another process may have taken it while this one waited.
	err := state.WithLock(ctx, s.Layout(), lockName, func() error {
		if now = later(now, time.Now()); !isDue() {
			return nil
		}
		created, err := s.create(ctx, "", false, now, nil)
		notes = created.Notes
		return err
	})
	// A full home cannot even note the failure.
	isExpected := errors.Is(err, backup.ErrAway) || errors.Is(err, fsx.ErrLockBusy) || ctx.Err() != nil
	if isDue(); err != nil && status.Warning == nil && !isExpected {
		status.Warning = wording.New("backup-failed").Because(err)
	}
	return status, notes
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (s *Service) hasBackedUp() bool {
	known, _ := state.ReadBackups(s.Layout())
	return len(known.Sets) > 0
}

// IsHarm says whether one of a backup's notes tells of a conversation that has come to harm in the home.
func IsHarm(note *wording.Reason) bool { return note.Is(errKeepsSound) || note.Is(errKeepsLonger) }
