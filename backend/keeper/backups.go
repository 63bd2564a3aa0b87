package keeper

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/capability/backups"
	"dsh-keeper/backend/internal/wording"
)

// keepBackedUp runs the schedule beside Serve's loop, which a slow drive must not hold up. It reports each warning once.
func (s *watcher) keepBackedUp(ctx context.Context) {
	var warned string
	for pause := s.timing.firstCheck; ; pause = s.timing.retry {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		status, notes := s.Backups.RunIfDue(ctx, time.Now())
		news := slices.DeleteFunc(notes, func(note *wording.Reason) bool { return !backups.IsHarm(note) })
		if status.Warning == nil {
			warned = ""
		} else if status.Warning.Code != warned {
			warned, news = status.Warning.Code, append([]*wording.Reason{status.Warning}, news...)
		}
		if len(news) > 0 && ctx.Err() == nil {
			s.emit(Event{Kind: EventBackupWarned, Warnings: news})
		}
	}
}
