package change

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/wording"
)

// The statuses of an Item.
const (
	Planned = "planned"
	Done    = "done"
	Queued  = "queued"
	Skipped = "skipped"
	Failed  = "failed"
)

// Item is one line of a plan, and later its result.
type Item struct {
	ID, Title, Action string
	// Conversation is the one that it is about, if that is in the home.
	Conversation *catalog.Conversation

	// Steps say what it does. Set keeps them in the order in which they run.
	Steps []Step
	// Entry is the folder in the bin that the steps work on. The Engine names a new one.
	Entry string
	// BinEntry is set for an item whose ID names an entry of the bin.
	BinEntry *BinEntry
	Timing
	// Holds are the conversations that DSH must leave alone meanwhile.
	Holds []Hold
	// Precondition checks what is known only when the item's turn comes, such as how an earlier item ended.
	Precondition func() error
	// Fetch copies what the item needs from outside the home, once it is confirmed: that may be gone when the queue runs.
	Fetch func(context.Context) error
	// Before writes to Keeper's own files what must be there if the item is done, and does no harm if it is not.
	Before func() error
	// Afterwards runs once the item is done, and not after a crash. Its failure is only a remark.
	Afterwards func() error
	// Then are changes that begin once this one is done, and work in any state. Their failure is only a remark.
	Then []*Item
	// Within is the item whose steps cover this one too.
	Within *Item
	// Concerns, if set, replace those of its action.
	Concerns *Concerns

	Status string
	// Why explains the status. For a planned or done item it is a remark.
	Why *wording.Reason
	Hints
	Bytes     int64
	Subagents int
	// Secrets counts the keys, tokens and passwords that it hands on.
	Secrets int
	// Files are the project files that the user is shown, and Text is what it adds to the last of them.
	Files []*File
	Text  string
	// Details is what else the planner found out, for the action's own dialog.
	Details any
	// Worktree is the git worktree that DSH may remove for good because of it.
	Worktree string
	// Went is where the removed bytes are now.
	Went string
	// Satisfied says that it was skipped because things already are as it asks.
	Satisfied bool
	// Reverses is the action that it is the opposite of.
	Reverses string

	// Traits are its action's. The Engine sets them and the fields below.
	Traits Traits
	Basis  *Basis
	// Queued is its id in the queue, for as long as it can be cancelled there.
	Queued    string
	stageName string
	// journaled says that it stays in the journal, to be finished later.
	journaled bool
	// prepared says that its stage is complete, so that there may be something to undo.
	prepared bool
	// stopped says that its run was cancelled before its turn.
	stopped bool
	// returned says that its parts went back, because they were needed after all.
	returned bool
	// entryOf is the conversation that its bin entry is about.
	entryOf string
}

// Timing says in which states of DSH an item may run.
type Timing struct {
	// AnyState says that it touches nothing of DSH's, and so needs no Store. Its Holds are taken if there is one.
	AnyState bool `json:"anyState,omitempty"`
	// NeedsStopped says that no bridge can carry it out.
	NeedsStopped bool `json:"needsStopped,omitempty"`
	// Wait says why a connected DSH cannot take it yet.
	Wait *wording.Reason `json:"-"`
	// NeverQueued refuses the item where another would wait for DSH.
	NeverQueued bool `json:"-"`
}

const (
	errNotFound wording.Kind = "not-found"
	errBehind   wording.Kind = "queued-behind"
	errUnqueued wording.Kind = "unqueued"
	errStale    wording.Kind = "changed-since-preview"
)

// Behind gives a Precondition that waits while one of the earlier items is queued, and refuses once one was skipped or failed.
func Behind(refusal error, earlier ...*Item) func() error {
	return func() error {
		for _, item := range earlier {
			switch item.Status {
			case Queued:
				return WaitError{errBehind.New()}
			case Skipped, Failed:
				return refusal
			}
		}
		return nil
	}
}

// Hold names a conversation's folder.
type Hold struct {
	ID     string `json:"id"`
	Dir    string `json:"dir"`
	Format int    `json:"format"`
}

// NewItem starts a planned item about a conversation.
func NewItem(action string, c *catalog.Conversation) *Item {
	return &Item{ID: c.ID, Title: c.Title, Action: action, Conversation: c, Status: Planned}
}

// Skip refuses the item.
func (i *Item) Skip(why error) *Item { return i.end(Skipped, why) }

// Satisfy skips the item because there is nothing to do.
func (i *Item) Satisfy(why error) *Item {
	i.Satisfied = true
	return i.Skip(why)
}

// Refuse skips a planned item for the first of these that is not nil, and says whether the item is out of the plan.
func (i *Item) Refuse(refusals ...error) bool {
	for _, why := range refusals {
		if why != nil && i.Status == Planned {
			i.Skip(why)
		}
	}
	return i.Status != Planned
}

func (i *Item) end(status string, why error) *Item {
	i.Status, i.Why, i.Hints = status, wording.Of(why), Hints{}
	return i
}

// Remark puts these sentences, in their order, before the item's Why.
func (i *Item) Remark(sentences ...*wording.Reason) {
	for _, sentence := range slices.Backward(sentences) {
		i.Why = &wording.Reason{Code: sentence.Code, Values: sentence.Values, Cause: i.Why}
	}
}

// Conclude ends an item that its caller carried out itself.
func (i *Item) Conclude(err error) {
	if i.Status = Done; err != nil {
		i.end(Failed, err)
	}
}

func fetchAll(ctx context.Context, items []*Item) {
	for _, item := range items {
		if item.Status != Planned || item.Fetch == nil {
			continue
		}
		if err := item.Fetch(ctx); err != nil && ctx.Err() != nil {
			item.Skip(ctx.Err())
		} else if err != nil {
			item.end(Failed, err)
		}
	}
}

func (i *Item) checkPrecondition() error {
	if i.Precondition == nil {
		return nil
	}
	return i.Precondition()
}

// needsJournal is false for steps that are one rename or one write, and so cannot be half done.
func (i *Item) needsJournal() bool { return i.moves() || i.destination() == ToRecycle }

// moves says whether the steps change the disk before they come to the registry.
func (i *Item) moves() bool {
	return i.pack() != nil || i.unpack() != nil || i.stageName != "" || i.retitle() != nil
}

func withStatus(status string, items []*Item) []*Item {
	return filter(items, func(item *Item) bool { return item.Status == status })
}

func filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, one := range all {
		if keep(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

func endAll(items []*Item, status string, why error) {
	for _, item := range items {
		item.end(status, why)
	}
}
