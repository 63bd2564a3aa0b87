package startup

import (
	"slices"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/dsh/config"
)

// Mend gives the edits that bring earlier files back, repaired on their way: a plugin may have been uninstalled since.
// It notes each repair on the item, and refuses it if DSH would still have a new reason not to start.
func Mend(setup boot.Setup, item *change.Item, edits []config.Edit) []config.Edit {
	for _, found := range after(setup, edits).Check() {
		if at := slices.IndexFunc(edits, func(edit config.Edit) bool { return edit.Path == found.Path }); at >= 0 && found.Stops && found.Edit != nil {
			edits[at].New = found.Edit.New
			item.Remark(slices.Concat(found.Causes, found.Repairs)...)
		}
	}
	edits = slices.DeleteFunc(edits, func(edit config.Edit) bool { return !differs(edit) })
	item.Refuse(newStop(setup, edits))
	return edits
}
