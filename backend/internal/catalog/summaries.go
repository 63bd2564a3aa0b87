package catalog

import (
	"context"
	"maps"
	"sync"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// summaries remembers what was read of whole logs, so that only new frames are read again.
type summaries struct {
	mutex sync.Mutex
	byLog map[string]summary
	// endings has what was read of logs from their ends.
	endings map[string]ending
	// index may spare a list its first reading of a log. It may be nil.
	index func(context.Context, *Folder) (sessionlog.Summary, bool)
}

type summary struct {
	sessionlog.Summary
	stamp fsx.Stamp
	err   error
	// lenient says that it goes back to the index, which does not validate every line.
	lenient bool
}

type ending struct {
	*sessionlog.Ending
	stamp fsx.Stamp
}

func (s *summaries) remembered(folder *Folder) (known summary, current bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	known, found := s.byLog[folder.Log]
	return known, found && known.stamp == folder.Stamp
}

// of is lenient only for a list. A guard must hear of every line that cannot be read.
func (s *summaries) of(ctx context.Context, folder *Folder, lenient bool) (sessionlog.Summary, error) {
	known, current := s.remembered(folder)
	switch {
	case known.lenient && !lenient:
		known = summary{}
	case current:
		return known.Summary, known.err
	case lenient && known.stamp == (fsx.Stamp{}) && s.index != nil:
		if read, found := s.index(ctx, folder); found {
			s.remember(folder, summary{Summary: read, lenient: true})
			return read, nil
		}
	}
	read, err := sessionlog.Summarize(ctx, folder.Log, known.Summary)
	// Damage stays until the file changes, but a failed read may go well next time.
	if !fsx.IsUnreadable(err) && ctx.Err() == nil {
		s.remember(folder, summary{Summary: read, err: err, lenient: known.lenient})
	}
	return read, err
}

func (s *summaries) remember(folder *Folder, read summary) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	read.stamp = folder.Stamp
	s.byLog[folder.Log] = read
}

// ending caches sessionlog.ReadEnding until the log changes. The cache's record only gets newer, so a later call never
// needs more of the log than an earlier one.
func (s *summaries) ending(folder *Folder, afterSeq, activeAfter int64) *sessionlog.Ending {
	if folder.lastFrame.Covers(afterSeq, activeAfter) {
		return folder.lastFrame
	}
	s.mutex.Lock()
	known, found := s.endings[folder.Log]
	s.mutex.Unlock()
	if found && known.stamp == folder.Stamp {
		return known.Ending
	}
	read := sessionlog.ReadEnding(folder.Log, afterSeq, activeAfter)
	if read != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.endings[folder.Log] = ending{Ending: read, stamp: folder.Stamp}
	}
	return read
}

// keepOnly lets go of the titles of conversations that are gone.
func (s *summaries) keepOnly(folders []*Folder) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.byLog)+len(s.endings) == 0 {
		return
	}
	logs := make(map[string]bool, len(folders))
	for _, folder := range folders {
		logs[folder.Log] = true
	}
	maps.DeleteFunc(s.byLog, func(log string, _ summary) bool { return !logs[log] })
	maps.DeleteFunc(s.endings, func(log string, _ ending) bool { return !logs[log] })
}
