package transcript

import (
	"context"
	"slices"
	"sync"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	// MaxPage is the most entries that one page has.
	MaxPage       = 200
	pageTextBytes = 16 << 10
)

// Source names a conversation's log, and those of its subagents and theirs.
type Source struct {
	Log       string
	Subagents []Subagent
}

// Subagent is one whose work counts as its conversation's.
type Subagent struct {
	ID, Log   string
	CreatedAt int64
	// Direct says that the conversation itself started it.
	Direct bool
}

// Transcript is one conversation, open for reading. Any goroutine may call it, once an Update has succeeded.
type Transcript struct {
	mutex     sync.Mutex
	main      *index
	subagents []Subagent
	// subagentLogs has each subagent's index, by its log.
	subagentLogs map[string]*index
	// delegated are the subagents' changes, by time.
	delegated []change
}

// Update takes in what the logs have gained. Progress counts bytes of their files.
func (t *Transcript) Update(ctx context.Context, source Source, progress func(done, total int64)) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.main == nil || t.main.path != source.Log {
		t.main = &index{path: source.Log}
	}
	logs, subagentLogs := []*index{t.main}, map[string]*index{}
	total := fsx.StampOf(source.Log).Size
	for _, subagent := range source.Subagents {
		log := t.subagentLogs[subagent.Log]
		if log == nil {
			log = &index{path: subagent.Log}
		}
		logs, subagentLogs[subagent.Log] = append(logs, log), log
		total += fsx.StampOf(subagent.Log).Size
	}
	t.subagents, t.subagentLogs, t.delegated = source.Subagents, subagentLogs, nil

	var done int64
	for _, log := range logs {
		err := log.update(ctx, func(offset int64) { progress(min(done+offset, total), total) })
		// A subagent's unreadable log is reported on that subagent's own row.
		if err != nil && (log == t.main || ctx.Err() != nil) {
			return err
		}
		done += log.stamp.Size
	}
	t.gatherDelegated(logs[1:])
	progress(total, total)
	return nil
}

// Entries is how many there are.
func (t *Transcript) Entries() int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return len(t.main.entries)
}

// Outline lists the turns.
func (t *Transcript) Outline() Outline {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	outline := Outline{Entries: len(t.main.entries), Turns: make([]Heading, len(t.main.turns)), Why: t.main.problem()}
	outline.Queued = QueuedOf(t.main.inbox.Waiting())
	for at, turn := range t.main.turns {
		outline.Turns[at] = Heading{
			Turn: turn.number, First: turn.first, Prompt: turn.prompt, Outcome: turn.outcome,
			Visibility: string(turn.fold.TurnVisibility(turn.number)), Files: len(filesOf(t.changesIn(at))),
			Later: slices.Clone(turn.later),
		}
		for place, prompt := range turn.later {
			outline.Turns[at].Later[place].Visibility = string(t.main.entries[prompt.First].visibility())
		}
	}
	return outline
}

// Page gives up to count entries, with long texts clipped and folded ones left out.
func (t *Transcript) Page(ctx context.Context, first, count int) ([]Entry, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.read(ctx, t.span(first, min(count, MaxPage)), false, func(entry *Entry) { entry.clip(pageTextBytes) })
}

// IndexOfPrompt gives the entry of the prompt with this message id, or -1.
func (t *Transcript) IndexOfPrompt(id string) int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for index, mark := range t.main.entries {
		if mark.kind == KindPrompt && mark.id == id {
			return index
		}
	}
	return -1
}

// Whole gives one entry with all of its texts.
func (t *Transcript) Whole(ctx context.Context, index int) (Entry, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if index < 0 || index >= len(t.main.entries) {
		return Entry{}, wording.New("viewer-no-entry")
	}
	entries, err := t.read(ctx, []int{index}, true, func(*Entry) {})
	return entries[0], err
}

// Walk visits in order each entry of these kinds. Messages are whole, and calls have only their summaries.
func (t *Transcript) Walk(ctx context.Context, kinds []string, visit func(Entry) error) error {
	for first := 0; ; first += MaxPage {
		entries, more, err := t.batch(ctx, first, kinds)
		if err != nil || !more {
			return err
		}
		for _, entry := range entries {
			if err := visit(entry); err != nil {
				return err
			}
		}
	}
}

func (t *Transcript) batch(ctx context.Context, first int, kinds []string) (entries []Entry, more bool, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	wanted := slices.DeleteFunc(t.span(first, MaxPage), func(index int) bool {
		return !slices.Contains(kinds, t.main.entries[index].kind)
	})
	entries, err = t.read(ctx, wanted, false, func(entry *Entry) {
		if entry.Kind == KindCall {
			entry.clip(0)
		}
	})
	return entries, first < len(t.main.entries), err
}

func (t *Transcript) span(first, count int) (indexes []int) {
	for index := max(first, 0); index < min(first+count, len(t.main.entries)); index++ {
		indexes = append(indexes, index)
	}
	return indexes
}

// read lets trim cut each entry down before the next line is read. If they are to be whole, a call is laid out, and
// trim gets it once more with its answer.
func (t *Transcript) read(ctx context.Context, indexes []int, whole bool, trim func(*Entry)) ([]Entry, error) {
	entries, places := make([]Entry, len(indexes)), make([]sessionlog.Place, len(indexes))
	var answered []*Entry
	for at, index := range indexes {
		mark := t.main.entries[index]
		if entries[at], places[at] = t.describe(index), mark.at; whole && mark.outcome != "" {
			answered, places = append(answered, &entries[at]), append(places, mark.answer)
		}
	}
	err := sessionlog.ReadAt(ctx, t.main.path, places, func(at int, line []byte) {
		if at >= len(entries) {
			answered[at-len(entries)].fillResult(line)
			trim(answered[at-len(entries)])
			return
		}
		if entries[at].fill(line); whole {
			entries[at].layOutCall()
		}
		trim(&entries[at])
	})
	return entries, err
}

// describe gives all of an entry that the index knows.
func (t *Transcript) describe(index int) Entry {
	mark := t.main.entries[index]
	entry := Entry{
		Index: index, Kind: mark.kind, Time: mark.time, ID: mark.id, Outcome: mark.outcome, Visibility: string(mark.visibility()),
		Attachments: []Attachment{}, Files: []File{}, Subagents: []string{},
	}
	if mark.turn < 0 {
		return entry
	}
	turn := t.main.turns[mark.turn]
	entry.Turn = turn.number
	if mark.kind == KindTurn || mark.kind == KindEnd {
		entry.Visibility = string(turn.fold.TurnVisibility(turn.number))
	}
	if mark.kind == KindEnd {
		entry.Outcome, entry.Files = turn.outcome, filesOf(t.changesIn(mark.turn))
		from, until := t.timeOf(mark.turn)
		for _, subagent := range t.subagents {
			if subagent.Direct && from <= subagent.CreatedAt && subagent.CreatedAt < until {
				entry.Subagents = append(entry.Subagents, subagent.ID)
			}
		}
	}
	return entry
}
