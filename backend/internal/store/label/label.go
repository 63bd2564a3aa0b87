// Package label says what a conversation's tags and note may be, and when two tags are the same. Every store that keeps
// them uses its type.
package label

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/wording"
)

// The limits for one conversation. Lengths count characters.
const (
	MaxTags       = 100
	MaxTagLength  = 100
	MaxNoteLength = 20_000
)

// Labels are a conversation's tags, in the order in which they were added, and its note. A value is never changed in place.
type Labels struct {
	Tags []string `json:"tags,omitempty"`
	Note string   `json:"note,omitempty"`
}

// IsEmpty says that there is no tag and no note.
func (l Labels) IsEmpty() bool { return len(l.Tags) == 0 && l.Note == "" }

// Texts gives the note and the tags.
func (l Labels) Texts() []string { return append([]string{l.Note}, l.Tags...) }

// Equal goes by spelling and order.
func (l Labels) Equal(other Labels) bool {
	return l.Note == other.Note && slices.Equal(l.Tags, other.Tags)
}

// Has says whether it has this tag in any spelling.
func (l Labels) Has(tag string) bool {
	return len(l.Tags) > 0 && slices.ContainsFunc(l.Tags, sameAs(tag))
}

// With adds the tags that it lacks, and the note if it has none. Those may come from any file, so they are held to the limits.
func (l Labels) With(more Labels) Labels {
	l.Tags = slices.Clone(l.Tags)
	for _, tag := range more.Tags {
		if tag = cut(cleanTag(tag), MaxTagLength); tag != "" && len(l.Tags) < MaxTags && !l.Has(tag) {
			l.Tags = append(l.Tags, tag)
		}
	}
	l.Note = cmp.Or(l.Note, cut(cleanNote(more.Note), MaxNoteLength))
	return l
}

// Joined is With for labels that have no other copy: nothing is cut, and of two notes both stay.
func (l Labels) Joined(more Labels) Labels {
	l.Tags = slices.Concat(l.Tags, slices.DeleteFunc(slices.Clone(more.Tags), l.Has))
	if strings.Contains(more.Note, l.Note) {
		l.Note = more.Note
	} else if !strings.Contains(l.Note, more.Note) {
		l.Note += "\n\n" + more.Note
	}
	return l
}

func cut(text string, length int) string {
	if runes := []rune(text); len(runes) > length {
		return strings.TrimSpace(string(runes[:length]))
	}
	return text
}

func cleanTag(typed string) string { return norm.NFC.String(event.CleanTitle(typed)) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func cleanNote(typed string) string {
	return strings.TrimSpace(lineEnds.Replace(strings.TrimPrefix(typed, "\ufeff")))
}

// key is the same for tags that differ only in letter case, width or the encoding of accents.
func key(tag string) string { return cases.Fold().String(norm.NFKC.String(tag)) }

func sameAs(tag string) func(string) bool {
	wanted := key(cleanTag(tag))
	return func(other string) bool { return key(other) == wanted }
}

// Edit is what the user asks of some conversations' labels. A nil Note stays as it is, and an empty one goes.
type Edit struct {
	Add    []string `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
	Note   *string  `json:"note,omitempty"`
	// Was is the note that the writer started from. With it, one that has been written since is not replaced.
	Was *string `json:"was,omitempty"`
}

func (e Edit) check() error {
	for _, typed := range slices.Concat(e.Add, e.Remove) {
		switch tag := cleanTag(typed); {
		case !utf8.ValidString(typed):
			return wording.New("label-not-text")
		case tag == "":
			return wording.New("tag-empty")
		case utf8.RuneCountInString(tag) > MaxTagLength:
			return wording.New("tag-long", "limit", strconv.Itoa(MaxTagLength))
		}
	}
	switch {
	case e.Note == nil:
	case !utf8.ValidString(*e.Note):
		return wording.New("label-not-text")
	case utf8.RuneCountInString(cleanNote(*e.Note)) > MaxNoteLength:
		return wording.New("note-long", "limit", strconv.Itoa(MaxNoteLength))
	}
	return nil
}

// Apply edits these ids among all of a home's labels, which are not to be saved after an error.
func (e Edit) Apply(all map[string]Labels, ids []string) error {
	if err := e.check(); err != nil {
		return err
	}
	// Removing comes first, so that one edit can give a tag another spelling.
	for _, id := range ids {
		own := Labels{Tags: slices.Clone(all[id].Tags), Note: all[id].Note}
		for _, tag := range e.Remove {
			own.Tags = slices.DeleteFunc(own.Tags, sameAs(tag))
		}
		if e.Note != nil {
			note := cleanNote(*e.Note)
			if e.Was != nil && !slices.Contains([]string{"", *e.Was, note}, own.Note) {
				return wording.New("note-changed", "note", own.Note)
			}
			own.Note = note
		}
		all[id] = own
	}
	spell := Speller(all)
	for _, id := range ids {
		own := all[id]
		for _, tag := range e.Add {
			if own.Has(tag) {
				continue
			}
			if own.Tags = append(own.Tags, spell(tag)); len(own.Tags) > MaxTags {
				return wording.New("tags-many", "limit", strconv.Itoa(MaxTags))
			}
		}
		all[id] = own
	}
	return nil
}

// Speller gives a tag the spelling that it has among these labels, so that a home has one spelling of each.
func Speller(all map[string]Labels) func(tag string) string {
	spellings := map[string]string{}
	for _, labels := range all {
		for _, tag := range labels.Tags {
			spellings[key(tag)] = tag
		}
	}
	return func(tag string) string {
		tag = cleanTag(tag)
		spellings[key(tag)] = cmp.Or(spellings[key(tag)], tag)
		return spellings[key(tag)]
	}
}
