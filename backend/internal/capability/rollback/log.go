package rollback

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// conversationLog is what one log says about files.
type conversationLog struct {
	filecalls.Reader
	of    *catalog.Conversation
	moves moves.History
	steps []*step
	// pointAt is the time of the event that was asked for.
	pointAt int64
	turns   []turnStart
	calls   map[string][]filecalls.Call
}

type turnStart struct {
	turn int
	at   int64
}

// callsNamed gives the calls with an id, of those that can change files.
func (l *conversationLog) callsNamed(id string) []filecalls.Call {
	if l.calls == nil {
		l.calls = map[string][]filecalls.Call{}
		for _, ran := range l.Shell {
			l.calls[ran.ID] = append(l.calls[ran.ID], ran.Call)
		}
		for _, s := range l.steps {
			if !s.unlogged {
				l.calls[s.ID] = append(l.calls[s.ID], s.Call)
			}
		}
		delete(l.calls, "")
	}
	return l.calls[id]
}

// fileNames chooses files by their last names, which neither a link nor a moved workspace changes. Nil chooses all.
type fileNames map[string]bool

func lastName(path string) string { return strings.ToUpper(path[strings.LastIndexAny(path, `/\`)+1:]) }

func (n fileNames) has(path string) bool { return n == nil || n[lastName(path)] }

// readLog gives, with an error, what came before the damage.
func readLog(ctx context.Context, c *catalog.Conversation, point int64, only fileNames) (*conversationLog, error) {
	log := &conversationLog{of: c, pointAt: math.MaxInt64}
	if c.Log == "" && c.Fault != nil {
		return log, c.Fault.Why
	}
	var err error
	if log.moves, err = moves.Read(c.Dir); err != nil {
		return log, err
	}
	log.Cwd, log.KeepReads = log.moves.Cwd, true
	log.SkipsReadsOf = func(path string) bool { return !only.has(path) }
	_, err = sessionlog.Scan(ctx, c.Log, sessionlog.Cursor{}, func(line []byte) error {
		if log.pointAt == math.MaxInt64 {
			if seq := gjson.GetBytes(line, "seq"); seq.Exists() && seq.Int() >= point {
				log.pointAt = gjson.GetBytes(line, "time").Int()
			}
		}
		if kind := event.Type(line); kind == "turn/start" {
			log.turns = append(log.turns, turnStart{int(gjson.GetBytes(line, "data.turn").Int()), event.Time(kind, line)})
		}
		for _, change := range log.Add(line) {
			// The two halves of a move need each other.
			if only.has(change.Path) || change.MovedFrom != "" || change.MovedTo != "" {
				log.steps = append(log.steps, &step{Change: change, by: c, edit: editOf(&change)})
			}
		}
		return nil
	})
	// Inside run_code, results are not always logged in the order in which the calls ran.
	slices.SortStableFunc(log.steps, func(a, b *step) int { return cmp.Compare(a.Seq, b.Seq) })
	var latest int64
	for _, s := range log.steps {
		latest = max(latest, s.Time)
		s.order, s.inherited = latest, s.Seq < log.Seed.Count
	}
	return log, err
}

// locate finds where the file that a step names is now.
func (f *family) locate(log *conversationLog, s *step) string {
	key := filecalls.Key(s.Path)
	f.spelled[key] = cmp.Or(f.spelled[key], s.Path)
	path := log.moves.Locate(f.spelled[key], s.Time)
	if f.resolved[path] == "" {
		f.resolved[path] = realPath(path)
	}
	return f.resolved[path]
}

// fileKey is the same for two paths of this machine that name one file.
func fileKey(path string) string {
	if runtime.GOOS == "darwin" {
		return strings.ToUpper(path)
	}
	return filecalls.Key(path)
}
