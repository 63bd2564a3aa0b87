// Package doctor finds what stops DSH from starting or a conversation from loading, and plans its repair.
package doctor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/dsh/logrepair"
	"dsh-keeper/backend/internal/dsh/needs"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Diagnosis is all that is wrong with one conversation or one file.
type Diagnosis struct {
	// ID is the conversation's, or the file's path inside the home.
	ID, Title, Path string
	// Line is the first wrong one of a configuration file, or 0.
	Line         int
	Conversation *catalog.Conversation
	StopsDSH     bool
	// Note says that it may be no damage at all, so that it is repaired only when named.
	Note bool
	// Causes has one or more. Repairs says what a repair does, and is empty if Keeper has none.
	Causes, Repairs []*wording.Reason
	// Loses says what leaves DSH, or is nil. It is kept in the bin.
	Loses *wording.Reason

	// plan fills in the item's steps. named says that the user asked for this very one.
	plan func(item *change.Item, named bool)
	// unasked is what a repair does and loses when it is not named, which leaves out the notes. Nil stands for all of it.
	unasked []*wording.Reason
	// neededBy are the conversations whose repair includes this file's.
	neededBy []string
}

// sentences gives what a repair does, and then what it loses.
func (d *Diagnosis) sentences() []*wording.Reason {
	sentences := slices.Clone(d.Repairs)
	for loss := d.Loses; loss != nil; loss = loss.Cause {
		sentences = append(sentences, loss)
	}
	return sentences
}

// addNote adds what may be no damage. Notes come after all else.
func (d *Diagnosis) addNote(fault logrepair.Fault) {
	if d.unasked == nil {
		d.Note, d.unasked = len(d.Causes) == 0, append([]*wording.Reason{}, d.sentences()...)
	}
	d.add(fault)
}

// lose adds a sentence to Loses, once.
func (d *Diagnosis) lose(what *wording.Reason) {
	last := &d.Loses
	for *last != nil && what != nil && !errors.Is(*last, wording.Kind(what.Code)) {
		last = &(*last).Cause
	}
	if *last == nil {
		*last = what
	}
}

func (d *Diagnosis) add(faults ...logrepair.Fault) {
	for _, fault := range faults {
		d.Causes, d.Repairs = wording.WithNew(d.Causes, fault.Why), wording.WithNew(d.Repairs, fault.Repair)
	}
}

// Doctor remembers what it has read, so that a file is read again only when it has changed. Its zero value is ready.
type Doctor struct {
	Configuration boot.Cache

	readings memo[*reading]
	endings  memo[bool]
	// reports are by DSH 0.1's rules, and upgradedReports by those of 0.2.
	reports, upgradedReports memo[*logrepair.Report]
	// live goes by log, and stored by attachment.
	live    memo[[]needs.Attachment]
	stored  memo[needs.Stored]
	tooDeep memo[bool]
}

type memo[T any] struct{ known sync.Map }

type remembered[T any] struct {
	stamp fsx.Stamp
	value T
}

func (m *memo[T]) peek(path string, stamp fsx.Stamp) (value T, ok bool) {
	stored, _ := m.known.Load(path)
	last, ok := stored.(remembered[T])
	return last.value, ok && last.stamp == stamp
}

func (m *memo[T]) of(ctx context.Context, path string, read func(context.Context, string) T) T {
	stamp := fsx.StampOf(path)
	value, ok := m.peek(path, stamp)
	if !ok {
		if value = read(ctx, path); ctx.Err() == nil {
			m.known.Store(path, remembered[T]{stamp, value})
		}
	}
	return value
}

func (d *Doctor) examine(ctx context.Context, path string, upgraded bool) *logrepair.Report {
	reports := &d.reports
	if upgraded {
		reports = &d.upgradedReports
	}
	report := reports.of(ctx, path, func(ctx context.Context, path string) *logrepair.Report {
		return logrepair.Examine(ctx, path, upgraded)
	})
	// Permissions change with no trace in a file's stamp.
	if report.Unread != nil && !sessionlog.IsPastLimit(report.Unread) {
		reports.known.Delete(path)
	}
	return report
}

// Diagnose reads whole only the logs whose headers or places are wrong, or that ReadAll found unsound.
func (d *Doctor) Diagnose(ctx context.Context, current *change.State) []*Diagnosis {
	var conversations []*Diagnosis
	around := d.surroundings(current)
	_ = d.ReadAll(ctx, current.View, slices.Concat(around.lackingPreset(), d.withEarlyCloser(ctx, current.View)), nil)
	subjects := d.subjects(ctx, around)
	for _, subject := range subjects {
		if diagnosis := subject.diagnose(ctx); len(diagnosis.Causes) > 0 {
			conversations = append(conversations, diagnosis)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(around.spares)) {
		conversations = append(conversations, around.spares[path])
	}
	return slices.Concat(d.configuration(current), registryFile(current, subjects), cacheFile(current), d.nestedFiles(ctx, current), conversations)
}

// Repair is the name of the action.
const Repair = "repair"

// Request repairs damaged findings.
type Request struct{ change.Selection }

// Action implements change.Request.
func (Request) Action() string { return Repair }

// Action declares the repair.
func (d *Doctor) Action() change.Action {
	return change.Action{
		Request: &Request{}, Plan: change.Typed(d.planRepair), Traits: change.Traits{Concerns: change.Concerns{Input: true, Files: true}},
	}
}

// planRepair plans the named repairs, or else all but the notes.
func (d *Doctor) planRepair(ctx context.Context, current *change.State, request Request) ([]*change.Item, error) {
	suspects := current.Conversations
	// Only the logs say who needs an attachment.
	namesAttachment := false
	request.IDs = slices.Clone(request.IDs)
	for i, id := range request.IDs {
		if strings.HasPrefix(id, current.Home.Attachments()) {
			request.IDs[i] = current.Relative(id)
		}
		namesAttachment = namesAttachment || strings.HasPrefix(request.IDs[i], current.Relative(current.Home.Attachments()))
	}
	if len(request.IDs) > 0 && !namesAttachment {
		suspects = slices.DeleteFunc(slices.Clone(suspects), func(c *catalog.Conversation) bool { return !slices.Contains(request.IDs, c.ID) })
	}
	if err := d.ReadAll(ctx, current.View, suspects, nil); err != nil {
		return nil, err
	}
	var items []*change.Item
	answered := map[string]bool{}
	for _, diagnosis := range d.Diagnose(ctx, current) {
		ids := append([]string{diagnosis.ID}, diagnosis.neededBy...)
		named := slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(request.IDs, id) })
		if named || len(request.IDs) == 0 && !diagnosis.Note {
			items = append(items, diagnosis.item(current, named))
			for _, id := range ids {
				answered[id] = true
			}
		}
	}
	for _, id := range request.IDs {
		if !answered[id] {
			items = append(items, (&change.Item{ID: id, Action: Repair}).Satisfy(wording.New("repair-nothing", "id", id)))
		}
	}
	return items, ctx.Err()
}

func (d *Diagnosis) item(current *change.State, named bool) *change.Item {
	item := &change.Item{ID: d.ID, Title: d.Title, Action: Repair, Conversation: d.Conversation, Status: change.Planned}
	if d.plan == nil {
		return item.Skip(wording.New("clean-manual").Because(d.Causes[len(d.Causes)-1]))
	}
	sentences := d.sentences()
	if !named && d.unasked != nil {
		sentences = d.unasked
	}
	item.Remark(sentences...)
	if !item.Refuse(current.GuardFinished(d.ID)) {
		d.plan(item, named)
	}
	return item
}
