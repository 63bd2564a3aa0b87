package change

import (
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/store/bin"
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

// Item is one line of a plan, and later its result. The journal stores the fields that have JSON names.
type Item struct {
	ID     string `json:"id"`
	Title  string `json:"title,omitempty"`
	Action string `json:"action"`
	Steps  Steps  `json:"steps"`
	// Basis is the Engine's to record.
	Basis *Basis `json:"basis,omitempty"`
	// Queued is its id in the queue, for as long as it can be cancelled there.
	Queued string `json:"queued,omitempty"`

	// Conversation is the one that it is about, if that is in the home.
	Conversation *catalog.Conversation `json:"-"`
	Status       string                `json:"-"`
	// Why explains the status. For a planned or done item it is a remark.
	Why       *wording.Reason `json:"-"`
	Bytes     int64           `json:"-"`
	Subagents int             `json:"-"`
	// Files are the project files that the user is shown.
	Files []*File `json:"-"`
	// Forfeits is the worktree that DSH may remove for good because of it.
	Forfeits string `json:"-"`
	// Went is where the removed bytes are now.
	Went string `json:"-"`

	// Satisfied says that it was skipped because things already are as it asks.
	Satisfied bool `json:"-"`
	// Reverses is the action that it is the opposite of.
	Reverses string `json:"-"`
	// Within is the item whose steps cover this one too.
	Within *Item `json:"-"`
	// Then are changes that begin once this one is done, and work in any state. Their failure is only a remark.
	Then []*Item `json:"-"`

	// journaled says that it stays in the journal, to be settled later.
	journaled bool
	// prepared says that its stage is complete, so that there may be something to undo.
	prepared bool
	// stopped says that its run was cancelled before its turn.
	stopped bool
	// entryOf is the conversation that its bin entry is about.
	entryOf string
}

// Steps say what an item does, in the order of the fields. Paths are relative to the home, with forward slashes.
type Steps struct {
	// AnyState says that the steps touch nothing of DSH's, and so need no Store. Their Holds are taken if there is one.
	AnyState bool `json:"anyState,omitempty"`
	// NeedsStopped says that no bridge can carry them out.
	NeedsStopped bool `json:"needsStopped,omitempty"`
	// NeverQueued refuses the item where another would wait for DSH.
	NeverQueued bool `json:"-"`
	// Holds are the conversations that DSH must leave alone meanwhile.
	Holds []Hold `json:"holds,omitempty"`
	// Recheck is for what only its turn can tell, such as how an earlier item ended. What has changed is the Basis's to tell.
	Recheck func() error `json:"-"`
	// Note writes to Keeper's own files what must be there if the item is done, and does no harm if it is not.
	Note func() error `json:"-"`

	// Stage names the folder in which Arrivals and Files are prepared. The Engine names it.
	Stage string `json:"stage,omitempty"`
	// Entry is the name of the folder in the bin that the steps work on. The Engine names a new one.
	Entry string `json:"entry,omitempty"`
	// Pack makes a new entry and moves its parts in. The items of one cleanup share an entry.
	Pack *bin.Manifest `json:"pack,omitempty"`
	// Unpack moves the entry's parts to their origins, puts its cache records back, and dissolves it.
	Unpack *Unpack `json:"unpack,omitempty"`

	Arrivals []Arrival `json:"arrivals,omitempty"`
	// Files change project files, and keep what they replace in the entry.
	Files  []FileStep `json:"files,omitempty"`
	Append *Append    `json:"append,omitempty"`

	Edits []registry.Edit `json:"edits,omitempty"`
	// DropCache are the ids whose cache records go into the entry.
	DropCache []string `json:"dropCache,omitempty"`
	// KeepsLog says that those conversations stay.
	KeepsLog bool `json:"keepsLog,omitempty"`
	// AddCache are the records of conversations that come from another home.
	AddCache []projcache.Copy `json:"addCache,omitempty"`
	// Star and Lock are the ids that get those marks.
	Star []string `json:"star,omitempty"`
	Lock []string `json:"lock,omitempty"`
	// Sheds is another entry, which the Files and Arrivals came from and which gives up its copies of them.
	Sheds string `json:"sheds,omitempty"`
	// To is where the entry goes in the end.
	To string `json:"to,omitempty"`
	// Afterwards runs once the item is done, and not after a crash. Its failure is only a remark.
	Afterwards func() error `json:"-"`
}

// Behind gives a Recheck that waits while one of the earlier items is queued, and refuses once one has come to nothing.
func Behind(refusal error, earlier ...*Item) func() error {
	return func() error {
		for _, item := range earlier {
			switch item.Status {
			case Queued:
				return WaitError{wording.New("queued-behind")}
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

// Unpack lists the parts with the places that they go to, which may differ from where they came from.
type Unpack struct {
	Parts []bin.Part `json:"parts"`
	// Ghosts says that the entry holds cache records which DSH could not rebuild from a log.
	Ghosts bool `json:"ghosts,omitempty"`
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
	i.Status, i.Why = status, wording.Of(why)
	return i
}

func (s *Steps) recheck() error {
	if s.Recheck == nil {
		return nil
	}
	return s.Recheck()
}

func (s *Steps) parts() []bin.Part {
	switch {
	case s.Pack != nil:
		return s.Pack.Parts
	case s.Unpack != nil:
		return s.Unpack.Parts
	}
	return nil
}

// needJournal is false for steps that are one rename or one write, and so cannot be half done.
func (s *Steps) needJournal() bool {
	return s.moves() || s.To == ToRecycle
}

// moves says whether the steps change the disk before they come to the registry.
func (s *Steps) moves() bool { return s.Pack != nil || s.Unpack != nil || s.Stage != "" }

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
