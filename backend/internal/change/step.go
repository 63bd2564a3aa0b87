package change

import (
	"context"
	"reflect"
	"slices"
)

// Step is one part of what an item does. Its paths are relative to the home, with forward slashes.
// It takes part in each phase of a run for which it has the method.
type Step interface{ order() int }

// Steps run in this order whatever the planner's, because DSH starts from every state that a crash then leaves.
func (*Pack) order() int       { return 0 }
func (*Unpack) order() int     { return 1 }
func (Arrivals) order() int    { return 2 }
func (FileChanges) order() int { return 3 }
func (*Append) order() int     { return 4 }
func (*Retitle) order() int    { return 5 }
func (Edits) order() int       { return 6 }
func (DropCache) order() int   { return 7 }
func (AddCache) order() int    { return 8 }
func (SetMarks) order() int    { return 9 }
func (TrimEntry) order() int   { return 10 }
func (Dispose) order() int     { return 11 }

// A preparer builds what it needs in the item's stage, and changes nothing else.
type preparer interface {
	prepare(context.Context, *run, *Item) error
}

// A doer changes the disk. It can be repeated after a crash.
type doer interface {
	do(context.Context, *run, *Item) error
}

// An undoer takes back what its do has done, which may be nothing yet.
type undoer interface{ undo(*run, *Item) error }

// A committer adds to the edits of DSH's registry and cache, which are made once for a batch of items.
type committer interface{ commit(*run, *Item, *batchEdit) }

// Set gives the item these steps, each in place of the one of its type. An empty step only takes that one away.
func (i *Item) Set(steps ...Step) {
	for _, step := range steps {
		i.Steps = filter(i.Steps, func(old Step) bool { return old.order() != step.order() })
		if value := reflect.ValueOf(step); !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
			i.Steps = append(i.Steps, step)
		}
	}
	slices.SortFunc(i.Steps, func(a, b Step) int { return a.order() - b.order() })
}

// StepOf gives the item's step of a type, or that type's zero value.
func StepOf[S Step](item *Item) (none S) {
	for _, step := range item.Steps {
		if found, ok := step.(S); ok {
			return found
		}
	}
	return none
}

// stepsIn gives the item's steps that take part in a phase.
func stepsIn[Phase any](item *Item) (steps []Phase) {
	for _, step := range item.Steps {
		if found, ok := step.(Phase); ok {
			steps = append(steps, found)
		}
	}
	return steps
}

func (i *Item) pack() *Pack              { return StepOf[*Pack](i) }
func (i *Item) unpack() *Unpack          { return StepOf[*Unpack](i) }
func (i *Item) arrivals() Arrivals       { return StepOf[Arrivals](i) }
func (i *Item) fileChanges() FileChanges { return StepOf[FileChanges](i) }
func (i *Item) marker() *Append          { return StepOf[*Append](i) }
func (i *Item) retitle() *Retitle        { return StepOf[*Retitle](i) }
func (i *Item) edits() Edits             { return StepOf[Edits](i) }
func (i *Item) uncached() []string       { return StepOf[DropCache](i).IDs }
func (i *Item) trimmed() string          { return string(StepOf[TrimEntry](i)) }
func (i *Item) destination() string      { return string(StepOf[Dispose](i)) }
