package sessionlog

import (
	"context"
	"errors"

	"github.com/tidwall/gjson"
)

var errNotJSON = errors.New("a line is not JSON")

// Summary is what a list needs of a log's events. Folding a torn frame's lines twice gives the same Summary.
type Summary struct {
	Title string
	// Started is false for a blank conversation, which has had no turn.
	Started  bool
	TurnOpen bool
	// LastPromptAt is the time of the last human prompt, or 0.
	LastPromptAt int64
	// HasHumanText errs on the side of true: it also counts a command's text, and input that never became a prompt.
	HasHumanText bool
	End          End
}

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

// Fold takes one line, also from a reader that makes its own pass over the log.
func (s *Summary) Fold(line []byte) error {
	if !gjson.ValidBytes(line) {
		return errNotJSON
	}
	kind := gjson.GetBytes(line, "type").Str
	switch kind {
	case "turn/start":
		s.Started, s.TurnOpen = true, true
	case "turn/end":
		s.TurnOpen = false
	case "session/title":
		s.Title = gjson.GetBytes(line, "data.title").Str
	case "user/message":
		if gjson.GetBytes(line, "data.source.kind").Str == "user" {
			s.LastPromptAt = gjson.GetBytes(line, "time").Int()
		}
	}
	s.HasHumanText = s.HasHumanText || mayBeTyped(kind, line)
	return nil
}
