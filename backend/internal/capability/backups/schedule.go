package backups

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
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

// Status gives the status at this time. It never touches the backups' drive.
func (s *Service) Status(settings state.Settings, now time.Time) (status state.BackupStatus) {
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
func (s *Service) RunIfDue(ctx context.Context, now time.Time) (status state.BackupStatus, notes []*wording.Reason) {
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

// KeepBackedUp runs the schedule until ctx ends. It reports each warning once, and each conversation
// that a backup finds harmed in the home.
func (s *Service) KeepBackedUp(ctx context.Context, first, every time.Duration, warn func([]*wording.Reason)) {
	var warned string
	for pause := first; ; pause = every {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		status, notes := s.RunIfDue(ctx, time.Now())
		news := slices.DeleteFunc(notes, func(note *wording.Reason) bool { return !note.Is(errKeepsSound) && !note.Is(errKeepsLonger) })
		if status.Warning == nil {
			warned = ""
		} else if status.Warning.Code != warned {
			warned, news = status.Warning.Code, append([]*wording.Reason{status.Warning}, news...)
		}
		if len(news) > 0 && ctx.Err() == nil {
			warn(news)
		}
	}
}
