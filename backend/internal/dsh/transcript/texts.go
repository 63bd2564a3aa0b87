package transcript

import (
	"context"
	"strings"
)

// Parts name an entry's texts, in the order in which the viewer draws them. A label is the line that stands for a fold.
var Parts = []string{"label", "reasoning", "text", "diff", "code", "result", "files"}

// Text is one of an entry's Parts.
type Text struct {
	Entry      int
	Kind, Part string
	Text       string
}

// Texts visits all that up to count entries say, folded or not, in the log's order. It holds one line's texts at a time.
func (t *Transcript) Texts(ctx context.Context, first, count int, visit func(Text)) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	_, err := t.read(ctx, t.span(first, min(count, MaxPage)), true, func(e *Entry) {
		var label string
		if e.Kind == KindCall || e.Kind == KindContext {
			label = strings.TrimSpace(e.Name + "\n" + e.Summary)
		}
		for part, text := range []string{label, e.Reasoning, e.Text, linesOfDiff(e.Diff), e.Code, e.Result, namesOf(e.Files, t.main.cwd)} {
			if text != "" {
				visit(Text{Entry: e.Index, Kind: e.Kind, Part: Parts[part], Text: text})
			}
		}
		*e = Entry{Index: e.Index, Kind: e.Kind, Writes: e.Writes}
	})
	return err
}

// linesOfDiff leaves out the signs, and the lines that are not the file's.
func linesOfDiff(diff string) string {
	var text strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] != '@' && line[0] != '\\' {
			text.WriteString(line[1:])
		}
	}
	return text.String()
}

// namesOf gives a line for each file: its path within the folder, if it lies there.
func namesOf(files []File, folder string) string {
	var names strings.Builder
	for _, file := range files {
		if rest, inside := strings.CutPrefix(file.Path, folder); inside && folder != "" && strings.IndexAny(rest, `/\`) == 0 {
			file.Path = rest[1:]
		}
		names.WriteString(file.Path + "\n")
	}
	return names.String()
}
