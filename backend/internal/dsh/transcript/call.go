package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/fsx"
)

// maxArgumentDepth is where arguments are shown as they are written. Each level reads all that is below it again.
const maxArgumentDepth = 8

// summaryArguments are those that say most about a call, the best first.
var summaryArguments = []string{"file_path", "path", "command", "description", "pattern", "query", "url", "questions.0.question"}

// fillCall leaves the arguments in Text as the model wrote them.
func (e *Entry) fillCall(call event.Call) {
	e.Name, e.Nested, e.Text = excerpt(call.Tool), call.Root != "", strings.Clone(call.Arguments.String())
	if arguments, parses := e.arguments(); parses {
		for _, name := range summaryArguments {
			if e.Summary = excerpt(arguments.Get(name).Str); e.Summary != "" {
				break
			}
		}
	}
}

func (e *Entry) arguments() (arguments gjson.Result, parses bool) {
	arguments = gjson.Parse(e.Text)
	return arguments, arguments.IsObject() && fsx.IsJSON([]byte(e.Text))
}

// layOutCall sorts a call's arguments into its code, its diff, and a line for each of the rest.
func (e *Entry) layOutCall() {
	arguments, parses := e.arguments()
	if e.Kind != KindCall || !parses {
		return
	}
	shown := e.takeCode(arguments)
	var text strings.Builder
	for name, value := range arguments.ForEach {
		if !slices.Contains(shown, name.Str) {
			writeArgument(&text, name.Str+":", value, 0)
		}
	}
	e.Text = strings.TrimSuffix(text.String(), "\n")
}

// takeCode gives the names of the arguments that Code and Diff then show.
func (e *Entry) takeCode(arguments gjson.Result) []string {
	path := cmp.Or(arguments.Get("file_path").Str, arguments.Get("path").Str)
	code := func(syntax string, names ...string) []string {
		for _, name := range names {
			if e.Code = arguments.Get(name).Str; e.Code != "" {
				e.Syntax = syntax
				return []string{name}
			}
		}
		return nil
	}
	replacement := func(from, to string) []string {
		if e.Syntax, e.Diff = path, replacementDiff(arguments.Get(from).Str, arguments.Get(to).Str); e.Diff == "" {
			return nil
		}
		return []string{from, to}
	}
	switch e.Name {
	case "bash", "pwsh":
		return code(e.Name, "command")
	case "run_code":
		return code("typescript", "code")
	case "apply_patch":
		return code("diff", "input", "patch")
	case "write":
		e.Writes = true
		return code(path, "content")
	case "edit":
		return replacement("old_string", "new_string")
	case "str_replace_editor":
		if e.Writes = arguments.Get("command").Str == "create"; e.Writes {
			return code(path, "file_text")
		}
		return replacement("old_str", "new_str")
	}
	return nil
}

// replacementDiff has every line of both texts. They are parts of a file, so a line end that only one has is a line.
func replacementDiff(from, to string) string {
	if from != "" && to != "" && strings.HasSuffix(from, "\n") != strings.HasSuffix(to, "\n") {
		from, to = from+"\n", to+"\n"
	}
	change := filecalls.Change{Replace: &filecalls.Replace{Old: from, New: to}}
	return change.Diff()
}

// writeArgument leaves JSON's escapes out, which would show a file's content as one line and a path with doubled backslashes.
func writeArgument(out *strings.Builder, label string, value gjson.Result, depth int) {
	out.WriteString(strings.Repeat("  ", depth) + label)
	if value.Type != gjson.JSON || len(value.Raw) <= len("{}") || depth == maxArgumentDepth {
		separator := " "
		if strings.Contains(value.String(), "\n") {
			separator = "\n"
		}
		out.WriteString(separator + value.String() + "\n")
		return
	}
	out.WriteByte('\n')
	for name, inner := range value.ForEach {
		if value.IsArray() {
			writeArgument(out, "-", inner, depth+1)
		} else {
			writeArgument(out, name.Str+":", inner, depth+1)
		}
	}
}

// fillResult gives a call that is laid out the texts of its answer's line.
func (e *Entry) fillResult(line []byte) {
	result := event.ResultOf(line)
	said := contentOf(result.Content)
	if e.Result, e.Attachments = said.text, said.attachments; e.Writes {
		e.Diff = filecalls.RecordedDiff(result.Meta)
	}
}
