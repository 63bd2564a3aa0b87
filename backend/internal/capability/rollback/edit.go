package rollback

import (
	"slices"
	"strings"

	"dsh-keeper/backend/internal/dsh/filecalls"
)

// edit is a change that keeps the rest of its file, and so can be made again or taken back on other bytes.
type edit interface {
	// apply gives the bytes that DSH's tool makes of data.
	apply(data string) (string, bool)
	// reverse takes the change out of data, where its new text is found exactly once.
	reverse(data string) (string, bool)
	// shows says whether data has the change in it.
	shows(data string) bool
}

// editOf is nil for a change that replaces the whole file.
func editOf(c *filecalls.Change) edit {
	switch {
	case c.Replace != nil && c.Replace.Verbatim:
		return verbatim(*c.Replace)
	case c.Replace != nil:
		return replacement{withLF(c.Replace.Old), withLF(c.Replace.New), c.Replace.All, recorded(c.Hunks)}
	case c.Insert != nil:
		return insertion{c.Insert.After, strings.Split(c.Insert.Text, "\n")}
	case c.Kind == filecalls.Edited:
		return patchOf(c)
	}
	return nil
}

// replacement is the edit tool. It matches on line feeds, and writes the file's commonest ending and no byte order mark.
type replacement struct {
	old, new string
	all      bool
	hunks    hunks
}

func (r replacement) apply(data string) (string, bool) {
	text := plain(data)
	count := strings.Count(text, r.old)
	if r.old == "" || count == 0 || count > 1 && !r.all {
		return "", false
	}
	edited := strings.ReplaceAll(text, r.old, r.new)
	fits := r.hunks.fit(text) && r.hunks.backwards().fit(edited)
	if mostlyCRLF(data) {
		edited = withCRLF(edited)
	}
	return edited, fits
}

func (r replacement) reverse(data string) (string, bool) {
	text := plain(data)
	var candidates []string
	literal, unique := swapOnce(text, r.new, r.old)
	if unique {
		candidates = append(candidates, literal)
	}
	// Context lines tell the new text from identical text elsewhere, and locate a deletion.
	if swapped, found := r.hunks.backwards().swap(text); found && len(r.hunks) > 0 {
		candidates = append(candidates, withEitherEnd(swapped)...)
	}
	for _, candidate := range candidates {
		if again, applied := r.apply(candidate); applied && again == text {
			return styledLike(data, candidate), true
		}
	}
	return styledLike(data, literal), unique && verbatim{Old: r.old, New: r.new}.shows(text)
}

func (r replacement) shows(data string) bool {
	if len(r.hunks) > 0 {
		return r.hunks.backwards().fit(plain(data))
	}
	return verbatim{Old: r.old, New: r.new}.shows(plain(data))
}

// verbatim is str_replace_editor's replacement, which leaves line endings as they are.
type verbatim filecalls.Replace

func (v verbatim) apply(data string) (string, bool) {
	data = strings.TrimPrefix(data, byteOrderMark)
	return strings.Replace(data, v.Old, v.New, 1), v.Old != "" && strings.Count(data, v.Old) == 1
}

func (v verbatim) reverse(data string) (string, bool) { return swapOnce(data, v.New, v.Old) }

// shows does not count new text that is only a part of the old.
func (v verbatim) shows(data string) bool {
	if v.New == "" {
		return !strings.Contains(data, v.Old)
	}
	return strings.Count(data, v.New) > strings.Count(data, v.Old)*strings.Count(v.Old, v.New)
}

type insertion struct {
	after int
	lines []string
}

func (i insertion) apply(data string) (string, bool) {
	lines := strings.Split(strings.TrimPrefix(data, byteOrderMark), "\n")
	if i.after < 0 || i.after > len(lines) {
		return "", false
	}
	return strings.Join(slices.Insert(lines, i.after, i.lines...), "\n"), true
}

func (i insertion) reverse(data string) (string, bool) {
	lines, at := strings.Split(data, "\n"), i.after
	if !i.shows(data) {
		// Someone has since added or removed lines above it.
		places := hunk{from: i.lines}.places(lines, 0)
		if len(places) != 1 {
			return "", false
		}
		at = places[0]
	}
	return strings.Join(slices.Delete(lines, at, at+len(i.lines)), "\n"), true
}

func (i insertion) shows(data string) bool {
	lines := strings.Split(data, "\n")
	return i.after >= 0 && i.after <= len(lines)-len(i.lines) && slices.Equal(lines[i.after:][:len(i.lines)], i.lines)
}

// patch is an update by apply_patch. How that tool spells a file is not known, so only the text of a replay counts.
type patch struct {
	hunks hunks
	// loose says that the hunks may lack something: they are as the model typed them, or one only ends the last line.
	loose bool
}

func patchOf(c *filecalls.Change) patch {
	if len(c.Hunks) == 0 {
		return patch{hunks: typed(c.Typed), loose: true}
	}
	last := c.Hunks[len(c.Hunks)-1]
	return patch{hunks: recorded(c.Hunks), loose: slices.Equal(last.Old, last.New)}
}

func (p patch) apply(data string) (string, bool) { return p.hunks.swap(plain(data)) }

func (p patch) reverse(data string) (string, bool) {
	text, found := p.hunks.backwards().swap(plain(data))
	return styledLike(data, text), found
}

func (p patch) shows(data string) bool { return p.hunks.backwards().fit(plain(data)) }
