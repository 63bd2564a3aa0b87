package usage

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/wording"
)

const (
	ledgerVersion = 1
	lockPoll      = 10 * time.Millisecond
	lockPatience  = 10 * time.Second
)

// Ledger keeps what each conversation spent, so that usage outlasts its log. It holds no title and no text.
// A conversation has one account, under its id, which a log is merged into and never added to.
type Ledger struct {
	home layout.Home

	mutex sync.Mutex
	// known is the file as it was at stamp. It is replaced, never changed.
	known accounts
	stamp fsx.Stamp
}

type accounts map[string]account

type account struct {
	// Root is the conversation that a subagent worked for.
	Root      string    `json:"root,omitempty"`
	Workspace workspace `json:"workspace,omitzero"`
	Spent     spendings `json:"spent"`
}

type workspace struct {
	Title string `json:"title"`
	Path  string `json:"path"`
}

type ledgerFile struct {
	Version       int      `json:"version"`
	Conversations accounts `json:"conversations"`
}

// NewLedger reads and creates nothing.
func NewLedger(home layout.Home) *Ledger { return &Ledger{home: home} }

func (l *Ledger) path() string { return l.home.Keeper("usage.json") }

func (l *Ledger) read() (accounts, error) {
	stamp := fsx.StampOf(l.path())
	if l.known == nil || stamp != l.stamp {
		var file ledgerFile
		if _, err := fsx.ReadVersioned(l.path(), ledgerVersion, &file); err != nil {
			return nil, wording.New("ledger-unread").Because(err)
		}
		l.known, l.stamp = file.Conversations, stamp
	}
	return l.known, nil
}

// Enter stores what these conversations' records show. A record may be nil. A file that cannot be read is left as it is.
func (l *Ledger) Enter(ctx context.Context, among []*catalog.Conversation, records []*index.Record) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if known, err := l.read(); err != nil || len(known.changedBy(among, records)) == 0 {
		return err
	}
	// Not MkdirAll: the home may have gone, and Keeper never makes one.
	if err := os.Mkdir(l.home.Keeper(), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	ctx, stop := context.WithTimeout(ctx, lockPatience)
	defer stop()
	lock := flock.New(l.home.Keeper("usage.lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	// Another process may have written within the same tick of the clock.
	l.known = nil
	known, err := l.read()
	if err != nil {
		return err
	}
	next := accounts{}
	maps.Copy(next, known)
	maps.Copy(next, known.changedBy(among, records))
	err = fsx.WriteStream(l.path(), func(out io.Writer) error { return json.NewEncoder(out).Encode(ledgerFile{ledgerVersion, next}) })
	if err == nil {
		l.known, l.stamp = next, fsx.StampOf(l.path())
	}
	return err
}

func (l *Ledger) accounts() (accounts, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.read()
}

func (a accounts) changedBy(among []*catalog.Conversation, records []*index.Record) accounts {
	changed := accounts{}
	for i, c := range among {
		// Without its header, a log does not tell whose it is or what it inherited.
		if records[i] == nil || c.Header.ID == "" {
			continue
		}
		was, root := a[c.ID], c.Root()
		now := account{Root: was.Root, Workspace: was.Workspace, Spent: was.Spent.merge(records[i].Spent())}
		if root != c {
			now.Root = root.ID
		}
		// Whoever deletes a conversation may take it out of its workspace first.
		if root.Workspace != nil {
			now.Workspace = workspace{root.Workspace.Title, root.Workspace.Path}
		}
		if len(now.Spent) > 0 && (now.Root != was.Root || now.Workspace != was.Workspace || !slices.Equal(now.Spent, was.Spent)) {
			changed[c.ID] = now
		}
	}
	return changed
}
