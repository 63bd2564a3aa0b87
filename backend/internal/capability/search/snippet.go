package search

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"dsh-keeper/backend/internal/store/index"
)

// A snippet has about this many bytes before its first match, and after it.
const (
	bytesBefore = 45
	bytesAfter  = 150
)

// Part is a stretch of text that is a match, or that lies between matches.
type Part struct {
	Text  string `json:"text"`
	Match bool   `json:"match"`
}

// excerpt gives the passage around its first match, and around the first of the words that this leaves out.
func (w words) excerpt(passage *index.Passage) string {
	text, shown := passage.Folded, len(passage.Folded)
	if at := bytes.IndexByte(text, index.Variant); at >= 0 {
		shown = at
	}
	from, to := w.around(text, w.all())
	excerpt := passage.Original(from, to)
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if further := w.in(text[to:], ^w.in(text[from:to], w.all())); further != 0 {
		start, end := w.around(text[to:], further)
		if start > 0 {
			excerpt += " … "
		}
		excerpt, to = excerpt+passage.Original(to+start, to+end), to+end
	}
	if to != shown {
		excerpt += "…"
	}
	return excerpt
}

func (w words) around(text []byte, some set) (from, to int) {
	from = len(text)
	for i, word := range w {
		if at := bytes.Index(text, word); some&(1<<i) != 0 && at >= 0 && at < from {
			from, to = at, at+len(word)
		}
	}
	match, matchEnd := from, to
	from, to = max(from-bytesBefore, 0), min(to+bytesAfter, len(text))
	// Variants are no context for each other.
	if end := bytes.IndexByte(text[matchEnd:to], index.Variant); end >= 0 {
		to = matchEnd + end
	}
	if start := bytes.LastIndexByte(text[from:match], index.Variant); start >= 0 {
		from += start + 1
	} else if space := bytes.IndexAny(text[from:match], " \n"); from > 0 && space >= 0 {
		from += space + 1
	}
	for from > 0 && from < len(text) && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	return from, to
}

// highlight puts a short text on one line, and splits it at the edges of the matches.
func (w words) highlight(text string) []Part {
	var passage index.Passage
	passage.Set(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Bidi_Control)
	}), " "))
	matched := make([]bool, len(passage.Folded))
	for _, word := range w {
		for at := range matched {
			if bytes.HasPrefix(passage.Folded[at:], word) {
				for i := range word {
					matched[at+i] = true
				}
			}
		}
	}
	parts := []Part{}
	for from, to := 0, 1; from < len(matched); to++ {
		if to == len(matched) || matched[to] != matched[from] {
			parts, from = append(parts, Part{passage.Original(from, to), matched[from]}), to
		}
	}
	return parts
}
