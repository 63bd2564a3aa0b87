package filecalls

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/lazy"
)

// namedPath finds the absolute path in the answers of write, read and edit.
var namedPath = lazy.Regexp(`^(?:<path>(.+)</path>\n|The file (.+) has been updated)`)

func (p *pending) changes(done result) []Change {
	change := Change{Call: p.Call, Path: p.path(done), Kind: Edited, Hunks: hunksOf(done.meta.Get("diffs").Array())}
	switch p.action() {
	case "apply_patch":
		return p.patchChanges(done)
	case "write":
		change.Kind, change.Content = Overwritten, new(p.text("content"))
		if done.meta.Get("operation").Str == "create" || strings.Contains(done.text, "<content>\nCreated file") {
			change.Kind = Created
		}
	case "edit":
		change.Replace = &Replace{Old: p.text("old_string"), New: p.text("new_string")}
		change.Replace.All = p.arguments.Get("replace_all").Bool()
	case "create":
		change.Kind, change.Content = Created, new(p.text("file_text"))
	case "str_replace":
		change.Replace = &Replace{Old: p.text("old_str"), New: p.text("new_str"), Verbatim: true}
	case "insert":
		change.Insert = &Insert{After: int(p.arguments.Get("insert_line").Int()), Text: p.text("new_str")}
	default:
		return nil
	}
	if change.Path == "" {
		return nil
	}
	return []Change{change}
}

// action is the tool's name, or the command of the one tool that has several.
func (p *pending) action() string {
	if p.Tool == "str_replace_editor" {
		return p.text("command")
	}
	return p.Tool
}

func (p *pending) text(argument string) string { return p.arguments.Get(argument).Str }

// path prefers the path in DSH's answer to resolving the argument again.
func (p *pending) path(done result) string {
	name := cmp.Or(p.text("file_path"), p.text("path"))
	if named := namedPath().FindStringSubmatch(done.text); named != nil {
		name = named[1] + named[2]
	}
	if name == "" {
		return ""
	}
	return strings.Clone(Resolve(p.cwd, name))
}

// RecordedDiff is Change.Diff for the hunks in a result's meta, and empty if DSH recorded none.
func RecordedDiff(meta gjson.Result) string {
	change := Change{Hunks: hunksOf(meta.Get("diffs").Array())}
	return change.Diff()
}

// hunksOf copies the texts, which would otherwise keep their whole line in memory.
func hunksOf(diffs []gjson.Result) []Hunk {
	var hunks []Hunk
	for _, diff := range diffs {
		var hunk Hunk
		if old := diff.Get("oldText"); old.Type == gjson.String {
			hunk.Old = strings.Split(strings.Clone(old.Str), "\n")
		}
		if text := diff.Get("newText").Str; text != "" {
			hunk.New = strings.Split(strings.Clone(text), "\n")
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}
