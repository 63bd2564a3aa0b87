package change

import (
	"slices"

	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/label"
)

// SetMarks stars and locks the conversations with these ids, and gives them the Labels that they lack.
type SetMarks struct {
	Star   []string                `json:"star,omitempty"`
	Lock   []string                `json:"lock,omitempty"`
	Labels map[string]label.Labels `json:"labels,omitempty"`
}

// BringLabels has an item give these conversations the tags and notes that they lack, and says whether they lack any.
func (s *State) BringLabels(item *Item, members []bin.Member) bool {
	marks, brought := StepOf[SetMarks](item), map[string]label.Labels{}
	for _, member := range members {
		if own := s.Marks.Labels(member.ID); !item.mergeLabels(own, member.Labels).Equal(own) {
			brought[member.ID] = member.Labels
		}
	}
	if len(brought) > 0 && !item.Refuse(s.Marks.LabelsErr) {
		marks.Labels = brought
		item.Set(marks)
	}
	return len(brought) > 0
}

// mergeLabels keeps all of a bin entry's, because a restore uses the entry up. An export and a backup stay.
func (i *Item) mergeLabels(own, more label.Labels) label.Labels {
	if i.Action == Restore {
		return own.Joined(more)
	}
	return own.With(more)
}

// finish leaves the item in the journal if it fails, which protects it from a delete until it has its marks.
func (m SetMarks) finish(r *run, item *Item) {
	var err error
	if len(m.Star) > 0 {
		err = r.Catalog.MarkFiles.SetFavorite(m.Star, true)
	}
	if len(m.Lock) > 0 && err == nil {
		err = r.Catalog.MarkFiles.SetLocked(m.Lock, true)
	}
	if len(m.Labels) > 0 && err == nil {
		err = r.Catalog.MarkFiles.AddLabels(m.Labels, item.mergeLabels)
	}
	if err != nil && item.needsJournal() {
		leaveUnfinished(item, err)
	} else if err != nil {
		item.end(Failed, err)
	}
}

// dropLabels leaves the labels of deleted conversations to their entry, so that they go wherever that goes.
func (r *run) dropLabels(item *Item) {
	if item.pack() == nil {
		return
	}
	taken := map[string]label.Labels{}
	for _, member := range item.pack().Members {
		isGone := func(edit registry.Edit) bool { return edit.Op == registry.Forget && edit.ID == member.ID }
		if !member.IsEmpty() && slices.ContainsFunc(item.edits(), isGone) {
			taken[member.ID] = member.Labels
		}
	}
	if err := r.Catalog.MarkFiles.DropLabels(taken); err != nil {
		leaveUnfinished(item, err)
	}
}
