package surface

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/wording"
)

// Log is a Fold that is held to DSH's rules too, so that events can be added to it.
type Log struct {
	Fold
	// Title is the last that the log has.
	Title event.Title
	// IsSeeded is what DSH 0.2 makes of the header, which before format 2 has no such field.
	IsSeeded bool

	path    string
	judge   rules.Judge
	inbox   event.Inbox
	verdict rules.Verdict
	modes   []planMode
}

// Read folds a whole log.
func Read(ctx context.Context, path string) (*Log, sessionlog.End, error) {
	log := &Log{path: path}
	end, err := sessionlog.Scan(ctx, path, sessionlog.Cursor{}, func(line []byte) error {
		log.add(line)
		return nil
	})
	return log, end, err
}

func (l *Log) add(line []byte) {
	l.verdict.Add(l.judge.Add(line))
	found := l.Add(line)
	l.inbox.Add(found.Type, line)
	if found.Type == event.Header {
		l.IsSeeded = gjson.GetBytes(line, "isSeeded").Bool() || gjson.GetBytes(line, "seedLength").Exists()
	}
	if event.IsTitle(found.Type) {
		l.Title = event.TitleIn(line)
	}
	if found.Type == planModeEvent && !found.Repeat {
		l.modes = append(l.modes, planMode{seq: found.Seq, turn: found.Turn, active: gjson.GetBytes(line, "data.active").Bool()})
	}
}

// next builds an event that is no message.
func (l *Log) next(kind string, at int64, data map[string]any) []byte {
	text, _ := json.Marshal(data)
	return fmt.Appendf(nil, `{"type":%q,"seq":%d,"time":%d,"data":%s}`, kind, l.nextSeq, at, text)
}

// extend takes in a new event, and puts it after the earlier ones.
func (l *Log) extend(lines, line []byte) []byte {
	l.add(line)
	return append(append(lines, line...), '\n')
}

// closeTurn gives the events with which DSH ends a turn that a crash left open.
func (l *Log) closeTurn() (lines []byte) {
	for closer := l.judge.NextCloser(); closer != nil; closer = l.judge.NextCloser() {
		lines = l.extend(lines, closer)
	}
	return lines
}

// Rename gives the lines that the log gains with a title of the user's. It takes them in, as Cut does.
func (l *Log) Rename(title string, now int64) (lines []byte, err error) {
	if err := l.Refusal(false); err != nil {
		return nil, err
	}
	before := l.ending()
	// DSH would date a crashed turn's end by the title. Only DSH can end a compaction, and the turn with it.
	if !l.judge.IsCompacting() {
		lines = l.closeTurn()
	}
	lines = l.extend(lines, l.judge.Title(title, now))
	if added := l.ending().Since(before); len(added) > 0 {
		return nil, wording.New("rename-unsound").Because(added[0].Detail())
	}
	return lines, nil
}

// Refusal says why a home's DSH would not load the log, in which case no new event is of use.
func (l *Log) Refusal(upgraded bool) error {
	for _, breach := range l.verdict {
		if breach.StopsLoading(upgraded) {
			return wording.New("rewind-log-refused").Because(breach.Reason(l.path))
		}
	}
	return nil
}

// ending is the verdict if the log ends here.
func (l *Log) ending() rules.Verdict {
	verdict := slices.Clone(l.verdict)
	verdict.Add(l.judge.End())
	return verdict
}

// GrewByKeeper says whether what a log has gained since it had this size ends as a rewind or a rename does.
func GrewByKeeper(path string, size int64) bool {
	var isOurs bool
	end, err := sessionlog.Scan(context.Background(), path, sessionlog.Cursor{Offset: size}, func(line []byte) error {
		isOurs = gjson.GetBytes(line, "data.content.0.text").Str == rules.MarkerText ||
			event.Type(line) == event.TitleType && event.TitleIn(line).Pinned
		return nil
	})
	return isOurs && err == nil && !end.Torn
}
