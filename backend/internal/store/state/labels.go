package state

import (
	"maps"
	"slices"

	"dsh-keeper/backend/internal/store/label"
)

// Labels gives a conversation's tags and note.
func (m *Marks) Labels(id string) label.Labels { return m.labels[id] }

// EditLabels changes the tags or the note of these conversations: of all of them, or with an error of none.
func (f MarkFiles) EditLabels(ids []string, edit label.Edit) error {
	return f.edit(func(m *Marks) error { return edit.Apply(m.labels, ids) })
}

// AddLabels gives each id what merge makes of its own labels and these.
func (f MarkFiles) AddLabels(more map[string]label.Labels, merge func(own, more label.Labels) label.Labels) error {
	return f.edit(func(m *Marks) error {
		spell := label.Speller(m.labels)
		for _, id := range slices.Sorted(maps.Keys(more)) {
			joined := merge(m.labels[id], more[id])
			for i, tag := range joined.Tags {
				joined.Tags[i] = spell(tag)
			}
			m.labels[id] = joined
		}
		return nil
	})
}

// DropLabels forgets each id's labels, unless they have changed from these.
func (f MarkFiles) DropLabels(seen map[string]label.Labels) error {
	if len(seen) == 0 {
		return nil
	}
	return f.edit(func(m *Marks) error {
		maps.DeleteFunc(m.labels, func(id string, now label.Labels) bool { return now.Equal(seen[id]) })
		return nil
	})
}
