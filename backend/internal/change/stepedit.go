package change

import "dsh-keeper/backend/internal/dsh/registry"

// Edits change DSH's registry.
type Edits []registry.Edit

// AddEdits extends the item's Edits.
func (i *Item) AddEdits(edits ...registry.Edit) { i.Set(append(i.edits(), edits...)) }

func (e Edits) commit(_ *run, _ *Item, edit *batchEdit) { edit.registry = append(edit.registry, e...) }
