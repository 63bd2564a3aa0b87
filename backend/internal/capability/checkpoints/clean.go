package checkpoints

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/store/state"
)

const tidyEvery = time.Hour

// Tidy removes what the settings no longer keep, and the checkpoints of conversations that are gone for good.
func (s *Service) Tidy(ctx context.Context) error { return s.tidy(ctx, false) }

func (s *Service) tidy(ctx context.Context, someWereRecycled bool) error {
	return s.clean(ctx, someWereRecycled, func(current *change.State, policy *checkpoint.Policy) {
		policy.Oldest = current.Now.AddDate(0, 0, -current.Settings.CheckpointDays)
		policy.MaxBytes = int64(current.Settings.CheckpointLimitMiB) << 20
	})
}

// TidyIfDue is Tidy if the last was an hour ago, or the checkpoints take more space than they may.
func (s *Service) TidyIfDue(ctx context.Context) error {
	dir := checkpoint.Dir(s.Layout())
	if !fsx.Exists(dir) {
		return nil
	}
	settings, _ := state.ReadSettings(s.Layout())
	mark := filepath.Join(dir, "tidied")
	if time.Since(fsx.StampOf(mark).Time()).Abs() < tidyEvery && fsx.Measure(dir).Bytes <= int64(settings.CheckpointLimitMiB)<<20 {
		return nil
	}
	return errors.Join(s.Tidy(ctx), s.Layout().Writer.WriteFile(mark, nil))
}

// TidyWhileServing may be called often: it looks at the disk once an hour, the first time an hour after the first call.
func (s *Service) TidyWhileServing(ctx context.Context, now time.Time) {
	if last := s.lookedAt.Load(); now.Sub(time.UnixMilli(last)) >= tidyEvery {
		if s.lookedAt.Store(now.UnixMilli()); last != 0 {
			s.logFailure(s.TidyIfDue(ctx))
		}
	}
}

// ForgetRemoved has a conversation's checkpoints go once it has left both DSH and the bin, unless it was recycled.
func (s *Service) ForgetRemoved(ctx context.Context, items []*change.Item) {
	var left, recycled, back bool
	for _, item := range items {
		if item.Status == change.Done && (item.Traits.Deletes || item.Traits.TakesEntry) {
			left, recycled = left || item.Went != change.ToBin, recycled || item.Went == change.ToRecycle
		}
		back = back || item.Status == change.Done && item.Action == change.Restore
	}
	if left || back && checkpoint.HasRecycled(s.Layout()) {
		s.logFailure(s.tidy(context.WithoutCancel(ctx), recycled))
	}
}

// Clean removes for good the checkpoints of the folder with this Workspace.Path, except a favourite's and a running
// turn's. It gives the space that is free again.
func (s *Service) Clean(ctx context.Context, path string) (freed int64, err error) {
	relinks, _ := state.ReadRelinks(s.Layout())
	stores := []string{}
	for _, store := range checkpoint.Workspaces(s.Layout()) {
		if s.folderOf(store, relinks) == path {
			stores = append(stores, store.Store)
		}
	}
	before := fsx.Measure(checkpoint.Dir(s.Layout())).Bytes
	err = s.clean(ctx, false, func(_ *change.State, policy *checkpoint.Policy) {
		policy.Oldest, policy.Stores = time.Now().Add(time.Second), stores
	})
	return max(before-fsx.Measure(checkpoint.Dir(s.Layout())).Bytes, 0), err
}

// clean does nothing while it cannot tell what is starred, or what is set.
func (s *Service) clean(ctx context.Context, someWereRecycled bool, choose func(*change.State, *checkpoint.Policy)) error {
	if !fsx.Exists(checkpoint.Dir(s.Layout())) {
		return nil
	}
	inventory, err := checkpoint.TakeInventory(s.Layout())
	if err != nil {
		return err
	}
	var policy checkpoint.Policy
	// Under the lock no conversation is on its way between DSH and the bin, where neither list would have it.
	err = s.Locked(ctx, func() error {
		current, err := s.FreshState(ctx)
		if err != nil {
			return err
		}
		isPresent, isSure := presence(current)
		policy = checkpoint.Policy{IsProtected: protection(current), IsGone: func(folder string) bool { return isSure && !isPresent(folder) }}
		choose(current, &policy)
		return cmp.Or(inventory.NoteRecycled(someWereRecycled, isPresent), current.ListErr, current.SettingsErr, current.Marks.FavoritesErr)
	})
	if err != nil {
		return err
	}
	return inventory.Clean(ctx, policy)
}

// presence gives the test of whether a conversation is in DSH or in the bin, and says whether a no can be trusted.
func presence(current *change.State) (isPresent func(folder string) bool, isSure bool) {
	entries, binErr := current.Bin()
	isSure = binErr == nil && current.GuardStore() == nil && len(current.Unfinished) == 0
	inBin := map[string]bool{}
	for _, entry := range entries {
		isSure = isSure && entry.Err == nil
		for _, member := range entry.Members {
			inBin[member.ID] = true
		}
	}
	return func(folder string) bool {
		id := layout.DecodeSegment(folder)
		return current.Find(id) != nil || inBin[id]
	}, isSure
}

func protection(current *change.State) func(folder string) bool {
	return func(folder string) bool {
		id := layout.DecodeSegment(folder)
		if c := current.Find(id); c != nil {
			return c.IsProtected() || c.Running
		}
		_, starred := current.Marks.Favorite(id)
		return starred
	}
}
