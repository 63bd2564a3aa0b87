package backups

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/google/uuid"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

const lockName = "backup.lock"

// Created is a new backup.
type Created struct {
	Backup string `json:"backup"`
	Files  int    `json:"files"`
	Bytes  int64  `json:"bytes"`
	// AddedBytes is what was written for it.
	AddedBytes    int64 `json:"addedBytes"`
	Conversations int   `json:"conversations"`
	// Latest is the folder that can be copied back by hand.
	Latest string `json:"latest"`
	// Removed are the backups whose time was over.
	Removed []string `json:"removed"`
	// Problems name what could not be read. The backup has its earlier copy, if there is one.
	Problems []*wording.Reason `json:"problems"`
	// Notes name what was left out, has gone from the home, or is damaged there.
	Notes []*wording.Reason `json:"notes"`
}

// Create takes a backup in any state of DSH, and then removes those whose time is over.
func (s *Service) Create(ctx context.Context, to string, progress change.Progress) (created Created, err error) {
	err = state.WithLock(ctx, s.Layout(), lockName, func() error {
		created, err = s.create(ctx, to, true, time.Now(), progress)
		return err
	})
	return created, err
}

// create notes how it went, for the schedule and the tray.
func (s *Service) create(ctx context.Context, to string, byHand bool, now time.Time, progress change.Progress) (Created, error) {
	folder, err := s.folder(to)
	if err != nil {
		return Created{}, err
	}
	known, err := state.ReadBackups(s.Layout())
	if err == nil && known.Token == "" {
		known.Token = uuid.NewString()[:8]
		err = state.EditBackups(s.Layout(), func(stored *state.Backups) { stored.Token = known.Token })
	}
	if err != nil {
		return Created{}, err
	}
	set := s.setIn(folder, known.Token)
	before := known.Sets[string(set)]
	var created Created
	if err = cmp.Or(state.CheckOutside(s.Layout(), folder), checkThere(set, before, byHand)); err == nil {
		isAnew := before.LastAt > 0 && !set.Exists()
		if created, err = s.take(ctx, set, before.Recheck, byHand, now, progress); isAnew {
			created.Notes = append(created.Notes, wording.New("backup-anew", "path", folder))
		}
	}
	isStillAway := errors.Is(err, backup.ErrAway) && before.Failure.Is(backup.ErrAway)
	if errors.Is(err, context.Canceled) || isStillAway {
		return created, err
	}
	s.User.Log.Info("backup", "files", created.Files, "added", created.AddedBytes, "problems", len(created.Problems), "error", err)
	noted := s.note(set, func(one *state.BackupSet) {
		if one.TriedAt, one.Failure = now.UnixMilli(), wording.Of(err); err == nil {
			one.LastAt, one.Recheck = one.TriedAt, one.Recheck && !before.Recheck
		}
		if len(created.Problems) > 0 {
			one.Failure = wording.New("backup-incomplete", "count", strconv.Itoa(len(created.Problems))).Because(created.Problems[0])
		}
	})
	if err == nil && noted != nil {
		created.Notes = append(created.Notes, wording.Of(noted))
	}
	return created, err
}

// checkThere keeps a backup off the disk that an unplugged drive leaves in its place. Only a first one makes its folder,
// and only one by hand starts anew where the earlier ones have gone.
func checkThere(set backup.Set, before state.BackupSet, byHand bool) error {
	folder, isFirst := filepath.Dir(string(set)), before.LastAt == 0
	info, err := os.Stat(folder)
	switch {
	case err == nil && !info.IsDir():
		return wording.New("backup-not-folder", "path", folder)
	case err == nil && (isFirst || byHand || set.Exists()), errors.Is(err, fs.ErrNotExist) && isFirst && fsx.Exists(filepath.Dir(folder)):
		return nil
	case errors.Is(err, fs.ErrPermission):
		return err
	}
	return backup.ErrAway.New("path", folder)
}

// hasLostAll tells of a home that was wiped or swapped. Following it would empty latest/, and age the true backups out.
func hasLostAll(current *change.State, before *backup.Backup) bool {
	for id := range before.Conversation {
		if current.Find(id) != nil {
			return false
		}
	}
	return before.Conversations > 1
}

func (s *Service) take(ctx context.Context, set backup.Set, recheck, byHand bool, now time.Time, progress change.Progress) (Created, error) {
	current, err := s.FreshState(ctx)
	if err == nil {
		err = current.GuardStore()
	}
	if err != nil {
		return Created{}, err
	}
	draft, err := set.Begin(s.Layout().Writer, current.Home.Dir, machine(), now)
	if err != nil {
		return Created{}, err
	}
	// What cannot be listed must not pass for deleted.
	if current.ListErr != nil && (len(draft.Before.Conversation) > 0 || current.GuardListed() != nil) {
		return Created{}, wording.New("backup-unlisted").Because(current.ListErr)
	}
	if !byHand && hasLostAll(current, draft.Before) {
		return Created{}, wording.New("backup-emptied", "count", strconv.Itoa(draft.Before.Conversations))
	}
	scope, describer := scopeOf(current), &describer{State: current, Draft: draft}
	// A cache record must not be ahead of its log, so it is read first.
	describer.readListings()
	draft.Recheck = recheck
	if err := draft.Take(ctx, scope.sources, scope.unlisted, progress.Report); err != nil {
		return Created{}, err
	}
	notes, err := describer.describeAll(ctx)
	if err == nil {
		err = draft.Commit()
	}
	if err != nil {
		return Created{}, err
	}
	created := Created{
		Backup: draft.ID, Files: draft.Files, Bytes: draft.Bytes, AddedBytes: draft.Added, Conversations: draft.Conversations,
		Latest: set.Latest(), Removed: []string{}, Problems: jsonx.Reasons(append(scope.unread, draft.Unread...)...),
		Notes: append(append([]*wording.Reason{}, notes...), scope.leftOut...),
	}
	for _, name := range draft.Aside {
		created.Notes = append(created.Notes, wording.New("backup-aside", "path", current.Home.Join(name)))
	}
	for _, found := range draft.Found {
		created.Notes = append(created.Notes, wording.New("backup-found", "path", found))
	}
	// The defaults that stand in for unreadable settings might keep fewer than the user asked for.
	if err = current.SettingsErr; err == nil {
		var removed []string
		keep := current.Settings
		removed, err = set.Prune(s.Layout().Writer, backup.Retention{Daily: keep.BackupKeepDaily, Weekly: keep.BackupKeepWeekly, Monthly: keep.BackupKeepMonthly}, now)
		created.Removed = append(created.Removed, removed...)
	}
	if err != nil {
		created.Notes = append(created.Notes, wording.New("backup-not-pruned").Because(err))
	}
	return created, nil
}
