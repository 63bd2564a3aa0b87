package usage

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

const (
	ledgerVersion = 1
	lockTimeout   = 10 * time.Second
)

// Ledger keeps what each conversation spent, so that usage outlasts its log. It holds no title and no text.
// A conversation has one account, under its id, which a log is merged into and never added to.
type Ledger struct {
	home layout.Home

	mutex sync.Mutex
	// known is the file as it was at stamp. It is replaced, never changed.
	known accounts
	stamp fsx.Stamp
	// binned has the folders of the entries in the bin that need no second look.
	binned sync.Map
}

type accounts map[string]account

type account struct {
	// Root is the conversation that a subagent worked for.
	Root      string    `json:"root,omitempty"`
	Workspace workspace `json:"workspace,omitzero"`
	Spent     spendings `json:"spent"`
	// Apart is the part of Spent that the log lacks, as an older copy does, and ShrunkAt is when it was found to.
	Apart    spendings `json:"apart,omitempty"`
	ShrunkAt int64     `json:"shrunkAt,omitempty"`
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
	return l.enter(ctx, among, records, "")
}

// enter takes the id of the conversation that they all work for, where they do not know it themselves.
func (l *Ledger) enter(ctx context.Context, among []*catalog.Conversation, records []*index.Record, rootID string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if known, err := l.read(); err != nil || len(known.changedBy(among, records, rootID)) == 0 {
		return err
	}
	ctx, stop := context.WithTimeout(ctx, lockTimeout)
	defer stop()
	return state.WithLock(ctx, l.home, "usage.lock", func() error { return l.write(among, records, rootID) })
}

func (l *Ledger) write(among []*catalog.Conversation, records []*index.Record, rootID string) error {
	// Another process may have written within the same tick of the clock.
	l.known = nil
	known, err := l.read()
	if err != nil {
		return err
	}
	next := accounts{}
	maps.Copy(next, known)
	maps.Copy(next, known.changedBy(among, records, rootID))
	err = l.home.Writer.WriteStream(l.path(), func(out io.Writer) error { return json.NewEncoder(out).Encode(ledgerFile{ledgerVersion, next}) })
	if err == nil {
		l.known, l.stamp = next, fsx.StampOf(l.path())
	}
	return err
}

// has says whether a conversation has an account.
func (l *Ledger) has(id string) bool {
	known, _ := l.accounts()
	return len(known[id].Spent) > 0
}

func (l *Ledger) accounts() (accounts, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.read()
}

// with gives the account once a log is merged into it.
func (a account) with(c *catalog.Conversation, record *index.Record) account {
	logged := tidy(record.Spent())
	// Without its header, a fork's log may not tell what it inherited, which lies before all that was entered.
	if c.Header.ID == "" && len(a.Spent) > 0 {
		logged = slices.DeleteFunc(logged, func(spent index.Spending) bool { return spent.At < a.Spent[0].At })
	}
	return a.merged(logged, record.AskedAt, time.Now().UnixMilli())
}

func (a accounts) changedBy(among []*catalog.Conversation, records []*index.Record, rootID string) accounts {
	changed := accounts{}
	for i, c := range among {
		if records[i] == nil {
			continue
		}
		was, root := a[c.ID], c.Root()
		now := was.with(c, records[i])
		if id := cmp.Or(rootID, root.ID); id != c.ID {
			now.Root = id
		}
		// Whoever deletes a conversation may take it out of its workspace first.
		if root.Workspace != nil {
			now.Workspace = workspace{root.Workspace.Title, root.Workspace.Path}
		}
		if len(now.Spent) > 0 && (now.Root != was.Root || now.Workspace != was.Workspace ||
			!slices.Equal(now.Spent, was.Spent) || !slices.Equal(now.Apart, was.Apart)) {
			changed[c.ID] = now
		}
	}
	return changed
}
