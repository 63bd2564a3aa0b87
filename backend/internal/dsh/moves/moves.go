// Package moves gives a conversation's folder another cwd, and records it there. Only the header of a log changes, so
// its events go on naming the old places, and the record says where those are now.
package moves

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

const (
	// RecordFile lists a conversation's moves, in its own folder.
	RecordFile    = "keeper-moves.json"
	formatVersion = 1
)

// Move is one change of a conversation's cwd.
type Move struct {
	// At orders it among the events. Their sequence numbers would not do: DSH changes them when it migrates a log.
	At   int64  `json:"at"`
	From string `json:"from"`
	To   string `json:"to"`
	// Whole says that the folder itself moved. Otherwise only Files did, which are relative and have forward slashes.
	Whole bool     `json:"whole,omitempty"`
	Files []string `json:"files,omitempty"`
	// TreeFrom and TreeTo are set if the folder moved as a part of this larger one.
	TreeFrom string `json:"treeFrom,omitempty"`
	TreeTo   string `json:"treeTo,omitempty"`
}

// Follow gives the folder of a subagent after its conversation has made this move. One that worked outside the old
// folder keeps its own, and so does one that was in the new folder all along.
func (m Move) Follow(cwd string) string {
	relative, inside := Below(m.From, cwd)
	_, there := Below(m.To, cwd)
	switch {
	case cwd == m.From || inside && relative == "":
		return m.To
	case !inside || there && !m.Whole:
		return cwd
	}
	return Join(m.To, relative)
}

// History is a conversation's moves, the earliest first.
type History []Move

type record struct {
	Version int     `json:"version"`
	Moves   History `json:"moves"`
}

// Read gives the moves of the conversation in this folder of a home, session-tools' included. Most have none.
func Read(dir string) (History, error) {
	history, err := readOwn(dir)
	history = append(history, bySessionTools(dir)...)
	slices.SortStableFunc(history, func(a, b Move) int { return cmp.Compare(a.At, b.At) })
	return history, err
}

func readOwn(dir string) (History, error) {
	var file record
	_, err := fsx.ReadVersioned(filepath.Join(dir, RecordFile), formatVersion, &file)
	return file.Moves, err
}

// Cwd gives the header's cwd at the time of an event, or "" if it has not changed since.
func (h History) Cwd(at int64) string {
	for _, move := range h {
		if move.At >= at {
			return move.From
		}
	}
	return ""
}

// Locate gives the present place of a file that an event of this time named by its absolute path.
func (h History) Locate(path string, at int64) string {
	for _, move := range h {
		relative, inside := Below(cmp.Or(move.TreeFrom, move.From), path)
		travelled := func(file string) bool { return isSame(move.From, file, relative) }
		if move.At >= at && inside && (move.Whole || slices.ContainsFunc(move.Files, travelled)) {
			path = Join(cmp.Or(move.TreeTo, move.To), relative)
		}
	}
	return path
}

// Paths are judged by their spelling, not by this system, because a conversation may come from another.
var windowsPath = lazy.Regexp(`^([A-Za-z]:|\\\\)`)

func isSame(root, a, b string) bool {
	return a == b || windowsPath().MatchString(root) && strings.EqualFold(a, b)
}

// Below gives a path relative to a folder, with forward slashes. It is empty for the folder itself.
func Below(folder, path string) (relative string, inside bool) {
	split := func(path string) []string {
		return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' && windowsPath().MatchString(folder) })
	}
	root, names := split(folder), split(path)
	if folder == "" || len(names) < len(root) || slices.Contains(names, "..") ||
		!slices.EqualFunc(root, names[:len(root)], func(a, b string) bool { return isSame(folder, a, b) }) {
		return "", false
	}
	return strings.Join(names[len(root):], "/"), true
}

// Join is the opposite of Below.
func Join(folder, relative string) string {
	switch {
	case relative == "":
		return folder
	case windowsPath().MatchString(folder):
		return strings.TrimRight(folder, `\/`) + `\` + strings.ReplaceAll(relative, "/", `\`)
	}
	return strings.TrimRight(folder, "/") + "/" + relative
}
