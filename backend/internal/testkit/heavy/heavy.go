// Package heavy generates a heavy user's home, with logs shaped like those that DSH 0.1 streams. The same Spec gives the
// same conversations.
package heavy

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/layout"
)

// UsualBytes is a heavy user's mean log, decoded.
const UsualBytes = 1_950_000

// Each of these is said in the last reply of one conversation in RareEvery, and nowhere else.
const (
	RareWord    = "quokka_ledger"
	RareChinese = "鼹鼠"
	RareEvery   = 100
)

// CommonWord is said in most conversations.
const CommonWord = "function"

const (
	workspaceCount = 24
	// sizeSpread is the standard deviation of the logarithm of a log's size.
	sizeSpread = 1.2
)

// Spec describes a home.
type Spec struct {
	Conversations int
	// MeanBytes is the mean decoded size of a log.
	MeanBytes int64
	// SingleCache chooses the cache of DSH 0.1, with all records in one file.
	SingleCache bool
	// RecordBytes pads each cache record with excerpts.
	RecordBytes int
}

// Tally is what went into logs.
type Tally struct {
	Compressed, Decoded int64
	// Said is the bytes of prompts and replies, each counted once.
	Said          int64
	Frames, Lines int64
}

func (t *Tally) add(other Tally) {
	t.Compressed += other.Compressed
	t.Decoded += other.Decoded
	t.Said += other.Said
	t.Frames += other.Frames
	t.Lines += other.Lines
}

// Home is a generated home.
type Home struct {
	Path string
	Tally
	// Plain are the ids of the conversations that are not subagents, archived or starred.
	Plain []string
}

// plan is what is decided about a conversation before its log is written.
type plan struct {
	sample.Conversation
	number  int
	bytes   int64
	chinese bool
	cwd     string
}

// Write generates dir/home and dir/workspaces.
func Write(dir string, spec Spec) (*Home, error) {
	plans, listed := draw(spec), sample.Spec{CacheFolder: !spec.SingleCache}
	for i := range workspaceCount {
		listed.Workspaces = append(listed.Workspaces, workspaceName(i))
	}
	for _, p := range plans {
		listed.Conversations = append(listed.Conversations, p.Conversation)
	}
	path, err := sample.Build(dir, listed)
	if err != nil {
		return nil, err
	}
	logs, now := make([]*logWriter, len(plans)), time.Now()
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range plans {
		p.cwd = filepath.Join(filepath.Dir(path), "workspaces", p.Folder)
		workers.Go(func() (err error) {
			logs[i], err = writeLog(layout.Home{Dir: path}, p, now.Add(-p.Idle))
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	home := &Home{Path: path}
	for _, log := range logs {
		home.add(log.Tally)
		if log.Owner == "" && !log.Archived && !log.Favorite {
			home.Plain = append(home.Plain, log.ID)
		}
	}
	return home, writeCache(layout.Home{Dir: path}, spec, logs)
}

func draw(spec Spec) []plan {
	dice := rand.New(rand.NewPCG(1, 2))
	plans, weights, total := make([]plan, spec.Conversations), make([]float64, spec.Conversations), 0.0
	for i := range plans {
		p := &plans[i]
		name := uuid.NewSHA1(uuid.Nil, fmt.Append(nil, "heavy ", i)).String()
		p.number, p.ID, p.Unwritten, p.chinese = i, "session-"+name, true, dice.IntN(5) < 2
		p.Folder = workspaceName(dice.IntN(1 + dice.IntN(workspaceCount)))
		p.Idle = 72*time.Hour + time.Duration(dice.Int64N(int64(360*24*time.Hour)))
		if i%12 == 11 {
			owner := plans[i-1]
			p.ID, p.Owner, p.Folder, p.Idle = name, owner.ID, owner.Folder, owner.Idle
		} else {
			p.Archived, p.Favorite = dice.IntN(4) == 0, dice.IntN(50) == 0
		}
		weights[i] = math.Exp(sizeSpread * dice.NormFloat64())
		total += weights[i]
	}
	for i := range plans {
		plans[i].bytes = int64(weights[i] / total * float64(spec.MeanBytes) * float64(len(plans)))
	}
	return plans
}

func workspaceName(number int) string {
	if number%6 == 5 {
		return fmt.Sprint("项目 ", number+1)
	}
	return fmt.Sprint("project-", number+1)
}

func create(path string, fill func(*os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}
