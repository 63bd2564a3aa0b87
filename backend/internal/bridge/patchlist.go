package bridge

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/wording"
)

// maxPatchDepth is where DSH's YAML reader gives up.
const maxPatchDepth = 100

// knownTags are those of DSH's YAML schema.
var knownTags = []string{"!!js", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq"}

// patchList is what DSH reads from a patch file.
type patchList struct {
	// root is nil for a file with nothing but comments, from which DSH does not start.
	root    *yaml.Node
	entries []any
}

// parseList applies DSH's rules: one document, which is a list of mappings.
func parseList(path, text string) (patchList, error) {
	// DSH's reader replaces what is not UTF-8, such as a comment in GBK, and ends the last line.
	text = strings.ToValidUTF8(text, "\uFFFD")
	if trimEnding(text) == text {
		text += "\n"
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, second yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return patchList{}, nil
	}
	if err != nil {
		return patchList{}, brokenYAML(path, err)
	}
	if err := decoder.Decode(&second); err == nil {
		return patchList{}, wording.New("bridge-patch-documents", "path", path)
	} else if !errors.Is(err, io.EOF) {
		return patchList{}, brokenYAML(path, err)
	}
	root := document.Content[0]
	if root.Tag == "!!null" && root.Value == "" {
		return patchList{}, nil
	}
	if depthOf(root) > maxPatchDepth {
		return patchList{}, tooDeep(path)
	}
	if stray := strayNode(root); stray != nil {
		return patchList{}, wording.New("bridge-patch-not-list", "path", path, "line", strconv.Itoa(stray.Line))
	}
	if tagged := unknownTag(root); tagged != nil {
		return patchList{}, wording.New("bridge-patch-tag", "path", path, "line", strconv.Itoa(tagged.Line), "tag", tagged.Tag)
	}
	list := patchList{root: root}
	if err := root.Decode(&list.entries); err != nil {
		return patchList{}, brokenYAML(path, err)
	}
	return list, nil
}

// depthOf counts as DSH's reader does, which first tries a block list's plain item as the key of a mapping.
func depthOf(node *yaml.Node) int {
	isBlock := func(node *yaml.Node) bool { return len(node.Content) > 0 && node.Style&yaml.FlowStyle == 0 }
	below := 0
	for _, child := range node.Content {
		depth := depthOf(child)
		if node.Kind == yaml.SequenceNode && isBlock(node) && !isBlock(child) {
			depth++
		}
		below = max(below, depth)
	}
	return below + 1
}

func tooDeep(path string) error {
	return wording.New("bridge-patch-deep", "path", path, "limit", strconv.Itoa(maxPatchDepth))
}

func brokenYAML(path string, err error) error {
	// Go's reader stops at 10,000 levels, and has no type for that error.
	if strings.Contains(err.Error(), "exceeded max depth") {
		return tooDeep(path)
	}
	detail := strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " ")
	return wording.New("bridge-patch-broken", "path", path, "detail", detail)
}

// strayNode gives the first node that keeps root from being a list of mappings.
func strayNode(root *yaml.Node) *yaml.Node {
	if root.Kind != yaml.SequenceNode {
		return root
	}
	for _, entry := range root.Content {
		if entry.Kind != yaml.MappingNode && (entry.Alias == nil || entry.Alias.Kind != yaml.MappingNode) {
			return entry
		}
	}
	return nil
}

func unknownTag(node *yaml.Node) *yaml.Node {
	if node.Style&yaml.TaggedStyle != 0 && !slices.Contains(knownTags, node.Tag) {
		return node
	}
	for _, child := range node.Content {
		if found := unknownTag(child); found != nil {
			return found
		}
	}
	return nil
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
