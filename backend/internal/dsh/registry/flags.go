package registry

import (
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/fsx"
)

// Flags says which ids are archived and which are pinned.
type Flags struct{ archived, pinned gjson.Result }

// ReadFlags is for a batch through the bridge, where DSH rewrites the registry between any two items. It decodes no list,
// which makes it several times quicker than Read.
func ReadFlags(path string) (Flags, error) {
	fsx.AwaitSaves(path)
	text, err := fsx.ReadText(path)
	if err != nil || !fsx.IsJSON(text) || !isKnownUnit(gjson.GetBytes(text, "unit")) {
		// Read says what is wrong, if anything is.
		whole, err := Read(path)
		if err != nil {
			return Flags{}, err
		}
		text = whole.text
	}
	global := gjson.GetBytes(text, "global")
	flags := Flags{archived: global.Get("archivedSessionIds"), pinned: global.Get("pinnedSessionIds")}
	if flags.archived.Type != gjson.Null && !flags.archived.IsArray() || flags.pinned.Type != gjson.Null && !flags.pinned.IsArray() {
		_, err = Read(path)
		return Flags{}, err
	}
	return flags, nil
}

func isKnownUnit(unit gjson.Result) bool {
	return unit.Get("name").Str == unitName && unit.Get("version").Num == unitVersion
}

// Archived says whether an id is archived.
func (f Flags) Archived(id string) bool { return lists(f.archived, id) }

// Pinned says whether an id is pinned.
func (f Flags) Pinned(id string) bool { return lists(f.pinned, id) }

func lists(list gjson.Result, id string) bool {
	for _, listed := range list.ForEach {
		if listed.Str == id {
			return true
		}
	}
	return false
}
