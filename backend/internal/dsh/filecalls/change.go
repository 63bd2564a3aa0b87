// Package filecalls reads what DSH's file tools did from a log's lines, in formats 0 to 4.
package filecalls

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// The kinds of Change.
const (
	Created     = "created"
	Edited      = "edited"
	Overwritten = "overwritten"
	Deleted     = "deleted"
)

// Call is one call of a tool, by the model or from inside run_code.
type Call struct {
	Turn int
	// Seq and Time are those of the event that announced it. EndedAt is the time of its result.
	Seq           int64
	Time, EndedAt int64
	// ID is its own id, which inside run_code is not that of the model's call.
	ID   string
	Tool string
}

// Change is what one successful call did to one file.
type Change struct {
	Call
	Path string
	Kind string
	// MovedFrom and MovedTo join the two Changes of a patch's move: a Created one and a Deleted one.
	MovedFrom, MovedTo string

	// Content is the whole file afterwards, where the call gave it.
	Content *string
	Replace *Replace
	Insert  *Insert
	// Hunks are those that DSH recorded. Typed are a patch's own, whose old lines need not be the file's.
	Hunks, Typed []Hunk

	// Reread says that the model read the file between its last change in this log and this one.
	// Shown is the text that it then saw, if it saw all of it. Both need Reader.KeepReads.
	Reread bool
	Shown  *string
}

// Replace is a literal replacement.
type Replace struct {
	Old, New string
	All      bool
	// Verbatim says that line endings were matched and written as given. Otherwise they follow the file's.
	Verbatim bool
}

// Insert adds Text as whole lines after the line with this number.
type Insert struct {
	After int
	Text  string
}

// Hunk is a changed place with up to three lines around it. It knows no line numbers and no line endings.
type Hunk struct {
	Old, New []string
}

// Context counts the lines that both sides share at the start, and at the end. For sides that are alike it is all twice.
func (h Hunk) Context() (leading, trailing int) {
	shorter := min(len(h.Old), len(h.New))
	for leading < shorter && h.Old[leading] == h.New[leading] {
		leading++
	}
	for trailing < shorter && h.Old[len(h.Old)-1-trailing] == h.New[len(h.New)-1-trailing] {
		trailing++
	}
	return leading, trailing
}

// Diff shows the change as unified hunks with no file names. Only where the whole file is known does a hunk's first
// line have numbers; otherwise it is a bare "@@".
func (c *Change) Diff() string {
	hunks := c.Hunks
	switch {
	case len(hunks) > 0:
	case c.Content != nil && c.Kind == Created:
		return Unified("", *c.Content, udiff.DefaultContextLines)
	case c.Content != nil && c.Shown != nil:
		return Unified(*c.Shown, *c.Content, udiff.DefaultContextLines)
	case c.Content != nil:
		hunks = []Hunk{{New: Lines(*c.Content)}}
	case c.Replace != nil:
		hunks = []Hunk{{Old: Lines(c.Replace.Old), New: Lines(c.Replace.New)}}
	case c.Insert != nil:
		hunks = []Hunk{{New: strings.Split(c.Insert.Text, "\n")}}
	default:
		hunks = c.Typed
	}
	var diff strings.Builder
	for _, hunk := range hunks {
		_, body, _ := strings.Cut(Unified(Join(hunk.Old), Join(hunk.New), len(hunk.Old)+len(hunk.New)), "\n")
		if body != "" {
			diff.WriteString("@@\n" + body)
		}
	}
	return diff.String()
}

// Unified compares two texts, and gives the hunks with no file names.
func Unified(before, after string, contextLines int) string {
	// The edits are the library's own, and so cannot be refused.
	diff, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), contextLines)
	if _, hunks, found := strings.Cut(diff, "\n@@"); found {
		return "@@" + hunks
	}
	return ""
}

// Lines splits a text as a hunk does, dropping the line endings.
func Lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}

// Join ends each line with a line feed.
func Join(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}
