package backup

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Log is what one pass over a copy of a log shows, for weighing it against another.
type Log struct {
	// Fault says why DSH would refuse it.
	Fault error
	// pastLimit says that Keeper could not read it to its end, though DSH may.
	pastLimit bool
	edges     map[edge]bool
}

// IsSound says that all of it was read, and that DSH would load it.
func (l *Log) IsSound() bool { return l.Fault == nil && !l.pastLimit }

// edge is the start or end of a turn. Its time tells it from a later turn of the same number, and outlasts a migration.
type edge struct {
	turn, at int64
	isEnd    bool
}

func (l *Log) observe(kind string, line []byte) {
	if kind == "turn/start" || kind == "turn/end" {
		l.edges[edge{gjson.GetBytes(line, "data.turn").Int(), event.Time(kind, line), kind == "turn/end"}] = true
	}
}

// Lacks counts the other's turns that it does not have, or not to their end.
func (l *Log) Lacks(other *Log) int {
	turns := map[int64]bool{}
	for edge := range other.edges {
		if !l.edges[edge] {
			turns[edge.turn] = true
		}
	}
	return len(turns)
}

// judge gives an error only for a log that cannot be read at all. A plugin may have taught DSH 0.1 its own types.
func (l *Log) judge(path string, verdict rules.Verdict, upgraded bool, err error) error {
	if fsx.IsUnreadable(err) || errors.Is(err, context.Canceled) {
		return err
	}
	verdict = slices.DeleteFunc(verdict, func(breach rules.Breach) bool { return breach.Rule == rules.UnknownType && !upgraded })
	if breach := verdict.First(upgraded); err == nil && breach != nil {
		l.Fault = breach.Reason(path)
	} else if l.pastLimit = err != nil && sessionlog.IsPastLimit(wording.Of(err)); !l.pastLimit {
		l.Fault = err
	}
	return nil
}

// ReadLog reads a log in a home, and as much of a damaged one as it can.
func ReadLog(ctx context.Context, path string, upgraded bool) (*Log, error) {
	log := &Log{edges: map[edge]bool{}}
	verdict, err := rules.Read(ctx, path, log.observe)
	if err != nil {
		_, _ = sessionlog.ReadLoosely(ctx, path, func(line []byte) error {
			log.observe(event.Type(line), line)
			return nil
		})
	}
	return log, log.judge(path, verdict, upgraded, err)
}

// ReadLog checks a conversation's log against its checksum, and reads it. It shows each line to observe, which may be nil.
func (b *Backup) ReadLog(ctx context.Context, c Conversation, upgraded bool, observe func(line []byte)) (*Log, error) {
	file := b.File[c.Log]
	if err := b.Copy(ctx, io.Discard, file); err != nil {
		return nil, err
	}
	copied, err := b.Set.open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = copied.Close() }()
	log := &Log{edges: map[edge]bool{}}
	verdict, err := rules.ReadIn(ctx, c.Log, io.NewSectionReader(copied, 0, file.Bytes), func(kind string, line []byte) {
		if log.observe(kind, line); observe != nil {
			observe(line)
		}
	})
	return log, log.judge(c.Log, verdict, upgraded, err)
}
