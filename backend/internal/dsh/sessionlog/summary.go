package sessionlog

import (
	"context"
	"errors"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/fsx"
)

var errNotJSON = errors.New("a line is not JSON")

// Summary is what a list needs of a log's events. Folding a torn frame's lines twice gives the same Summary.
type Summary struct {
	Title string
	// Started is false for a blank conversation, which has had no turn.
	Started  bool
	TurnOpen bool
	// LastPromptAt is what DSH's cache would say: the time of the last message from its own input box, or 0.
	LastPromptAt int64
	// ActiveAt is the time of the last thing that ends idleness, or 0. AskedAt also counts automated prompts.
	ActiveAt, AskedAt int64
	// Worktree is event.FirstWorktree. Only a reading of every line finds it.
	Worktree string
	End      End
}

// IsEmpty says that the log has no turn, and nothing that asks for one. What a torn frame held is not known.
func (s *Summary) IsEmpty() bool { return !s.Started && s.AskedAt == 0 && !s.End.Torn }

// Summarize reads a log, or only what was appended since an earlier Summary of it.
// With an error, the Summary covers what came before the damage.
func Summarize(ctx context.Context, path string, earlier Summary) (Summary, error) {
	summary := earlier
	if !earlier.End.Cursor.Fits(path) {
		summary = Summary{}
	}
	end, err := Scan(ctx, path, summary.End.Cursor, summary.Fold)
	summary.End = end
	return summary, err
}

// Summarizes says that Fold learns something for a list from a line of this type.
func Summarizes(eventType string) bool {
	return eventType == "turn/start" || eventType == "turn/end" || event.IsTitle(eventType) || event.MayAsk(eventType)
}

// Fold takes one line, also from a reader that makes its own pass over the log.
func (s *Summary) Fold(line []byte) error {
	if !fsx.IsJSON(line) {
		return errNotJSON
	}
	kind := event.Type(line)
	switch {
	case kind == "turn/start":
		s.Started, s.TurnOpen = true, true
	case kind == "turn/end":
		s.TurnOpen = false
	case event.IsTitle(kind):
		s.Title = event.TitleIn(line).Text
	}
	s.Worktree = event.FirstWorktree(s.Worktree, kind, line)
	if event.MovesLastPrompt(kind, line) {
		s.LastPromptAt = event.Time(kind, line)
	}
	if event.AsksForWork(kind, line) {
		// A line without a time still counts.
		if s.AskedAt = max(event.Time(kind, line), 1); event.IsActivity(kind, line) {
			s.ActiveAt = event.Time(kind, line)
		}
	}
	return nil
}
