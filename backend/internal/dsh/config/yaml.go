package config

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/lazy"
)

// MaxPatchDepth is where DSH's reader of patch files gives up.
const MaxPatchDepth = 100

// The kinds of Flaw that any YAML file may have, and then those of a patch file.
const (
	Broken    = "broken"
	Documents = "documents"
	Deep      = "deep"
	Repeated  = "repeated"
	NotList   = "not-list"
	Tag       = "tag"
)

// Flaw is why DSH refuses a YAML text. It quotes nothing from the text, which may hold credentials.
type Flaw struct {
	Kind string
	// Line is only near the place for a Broken text. Earlier is where a Repeated key came first.
	Line, Earlier int
	// Detail is the parser's own words.
	Detail string
}

// knownTags are those of the schema of patch files.
var knownTags = []string{"!!js", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq"}

var (
	errorLine  = lazy.Regexp(`line (\d+)`)
	quotedText = lazy.Regexp("(?s)\\s*(`.*`|\".*\"|'.{2,}' (referenced|value)|key: .*)")

	// DSH's readers know YAML 1.2, and Go's only 1.1. These are what Go's would refuse for that reason.
	oddCharacter = lazy.Regexp(`[\x00-\x08\x0B\x0C\x0E-\x1F\x7F-\x{9F}\x{FFFE}\x{FFFF}]`)
	oddBreaks    = strings.NewReplacer("\u0085", "\uFFFD", "\u2028", "\uFFFD", "\u2029", "\uFFFD", "%YAML 1.2", "%YAML 1.1", `\/`, `\\`)
	comment      = lazy.Regexp(`(?m)(^|[ \t])#[^\x00\r\n]*`)
	harmlessTabs = lazy.Regexp(`(?m)^[ \t]*(#|\r?$)|^ *-\t[^:\n]*$`)
	surrogate    = lazy.Regexp(`\\u[dD][89a-fA-F]`)
	// oddMarks are a colon that starts a text or a question mark within one, both in brackets, and a tab that starts a block of text.
	oddMarks = lazy.Regexp(`([\[{,]\s*|: +):(\S)|(\S)\?(\S)|([|>][+-]?\r?\n +)\t`)
	// The reader of patch files takes one colon in an expression with no quotes.
	colonInExpression = lazy.Regexp(`(!!js [^\s"'][^\n]*?): `)
)

// readable keeps every line and column. Like DSH, it replaces what is not UTF-8 and ends the last line.
func readable(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if TrimEnding(text) == text {
		text += "\n"
	}
	// An escaped backslash before a slash must stay what it is.
	parts := strings.Split(text, `\\`)
	for i := range parts {
		parts[i] = surrogate().ReplaceAllLiteralString(oddBreaks.Replace(parts[i]), `\uF8`)
	}
	text = comment().ReplaceAllStringFunc(strings.Join(parts, `\\`), withoutOddCharacters)
	return harmlessTabs().ReplaceAllStringFunc(text, func(start string) string { return strings.ReplaceAll(start, "\t", " ") })
}

func withoutOddCharacters(text string) string { return oddCharacter().ReplaceAllString(text, "\uFFFD") }

// ParseYAML reads as DSH reads its settings and credentials. The root is nil for a text with nothing but comments.
func ParseYAML(text string) (*yaml.Node, *Flaw) {
	text = withoutOddCharacters(text)
	root, flaw := parseLeniently(text, text)
	if line := shallowLine(root, Lines(text)); line > 0 {
		return nil, &Flaw{Kind: Broken, Line: line}
	}
	return root, flaw
}

// parseLeniently reads a second text, without its odd marks, if the first is refused. That alters values, so it comes last.
func parseLeniently(text, second string) (*yaml.Node, *Flaw) {
	root, flaw := parseDocument(text)
	if second = oddMarks().ReplaceAllString(second, "${1}${3}${5}_${2}${4}"); flaw != nil && flaw.Kind == Broken && second != text {
		return parseDocument(second)
	}
	return root, flaw
}

// shallowLine finds a value in quotes or brackets that goes on with too little indentation, which Go's reader lets pass.
func shallowLine(root *yaml.Node, lines []string) int {
	var keys []*yaml.Node
	starts := map[int]bool{}
	var visit func(node *yaml.Node)
	visit = func(node *yaml.Node) {
		for i := 0; node != nil && node.Style&yaml.FlowStyle == 0 && i < len(node.Content); i++ {
			child := node.Content[i]
			if starts[child.Line] = true; node.Kind == yaml.MappingNode && i%2 == 1 && child.Style&(yaml.FlowStyle|yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
				keys = append(keys, node.Content[i-1])
			}
			visit(child)
		}
	}
	visit(root)
	for _, key := range keys {
		for at := key.Line; at < len(lines) && !starts[at+1]; at++ {
			rest := strings.TrimLeft(lines[at], " ")
			if len(lines[at])-len(rest) < key.Column && !strings.ContainsAny((rest + "\n")[:1], "\r\n\t#]}-.?:&!") {
				return key.Line
			}
		}
	}
	return 0
}

func parseDocument(text string) (*yaml.Node, *Flaw) {
	decoder := yaml.NewDecoder(strings.NewReader(readable(text)))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, flawOf(err)
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, &Flaw{Kind: Documents, Line: second.Line}
	} else if !errors.Is(err, io.EOF) {
		return nil, flawOf(err)
	}
	root := document.Content[0]
	if root.Tag == "!!null" && root.Value == "" {
		return nil, nil
	}
	if flaw := repeatedKey(root); flaw != nil {
		return nil, flaw
	}
	return root, nil
}

// ParsePatch reads as DSH reads a patch file: one document, which is a list of mappings.
func ParsePatch(text string) (root *yaml.Node, entries []any, flaw *Flaw) {
	if root, flaw = parseLeniently(text, colonInExpression().ReplaceAllString(text, "$1  ")); root == nil {
		return nil, nil, flaw
	}
	if depthOf(root) > MaxPatchDepth {
		return nil, nil, &Flaw{Kind: Deep, Line: root.Line}
	}
	if stray := StrayNode(root); stray != nil {
		return nil, nil, &Flaw{Kind: NotList, Line: stray.Line}
	}
	if tagged := unknownTag(root); tagged != nil {
		return nil, nil, &Flaw{Kind: Tag, Line: tagged.Line}
	}
	if err := root.Decode(&entries); err != nil {
		return nil, nil, flawOf(err)
	}
	return root, entries, nil
}

func flawOf(err error) *Flaw {
	// Go's reader stops at 10,000 levels, and has no type for that error.
	if strings.Contains(err.Error(), "exceeded max depth") {
		return &Flaw{Kind: Deep, Line: 1}
	}
	detail := quotedText().ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: "), "")
	flaw := &Flaw{Kind: Broken, Line: 1, Detail: strings.Join(strings.Fields(detail), " ")}
	if match := errorLine().FindStringSubmatch(detail); match != nil {
		flaw.Line, _ = strconv.Atoi(match[1])
	}
	return flaw
}

func repeatedKey(node *yaml.Node) *Flaw {
	seen := map[[2]string]int{}
	for i, child := range node.Content {
		if key := [2]string{child.Tag, child.Value}; node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode {
			if earlier := seen[key]; earlier > 0 {
				return &Flaw{Kind: Repeated, Line: child.Line, Earlier: earlier}
			}
			seen[key] = child.Line
		}
		if flaw := repeatedKey(child); flaw != nil {
			return flaw
		}
	}
	return nil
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

// StrayNode gives the first node that keeps a list from being one of mappings, or nil.
func StrayNode(list *yaml.Node) *yaml.Node {
	if list.Kind != yaml.SequenceNode {
		return list
	}
	for _, entry := range list.Content {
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
