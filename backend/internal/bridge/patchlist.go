package bridge

import (
	"reflect"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/wording"
)

// patchList is what DSH reads from a patch file.
type patchList struct {
	// root is nil for a file with nothing but comments, from which DSH does not start.
	root    *yaml.Node
	entries []any
}

// parseList fails for a file that DSH refuses.
func parseList(path, text string) (patchList, error) {
	root, entries, flaw := config.ParsePatch(text)
	if flaw == nil {
		return patchList{root, entries}, nil
	}
	return patchList{}, wording.New("bridge-patch-"+flaw.Kind,
		"path", path, "line", strconv.Itoa(flaw.Line), "detail", flaw.Detail, "limit", strconv.Itoa(config.MaxPatchDepth))
}

// insertedRows counts the rows that an entry inserts, and how many of them are ours.
func insertedRows(entry any) (all, ours int) {
	fields, _ := entry.(map[string]any)
	rows, _ := fields["insert"].([]any)
	for _, row := range rows {
		if row, _ := row.(map[string]any); row["id"] == pluginID {
			ours++
		}
	}
	return len(rows), ours
}

func (l patchList) ownRows() (count int) {
	for _, entry := range l.entries {
		_, ours := insertedRows(entry)
		count += ours
	}
	return count
}

// usersEntries leaves out an entry that inserts our row and nothing else.
func (l patchList) usersEntries() []any {
	return slices.DeleteFunc(slices.Clone(l.entries), func(entry any) bool {
		all, ours := insertedRows(entry)
		return all == 1 && ours == 1
	})
}

// keeps says whether DSH starts from this list, and finds in it all that the user had in the earlier one.
func (l patchList) keeps(earlier patchList) bool {
	return l.root != nil && slices.EqualFunc(l.usersEntries(), earlier.usersEntries(), reflect.DeepEqual)
}
