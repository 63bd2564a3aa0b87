package index

import (
	"encoding/binary"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Kind says what a Passage is.
type Kind uint8

// The kinds. A File is the path of one that a call changed. Those after it are never stored.
const (
	Prompt Kind = iota
	Reply
	File
	Title
	Tool
	Tag
	Note
)

func (k Kind) String() string {
	return [...]string{"prompt", "reply", "file", "title", "tool", "tag", "note"}[k]
}

// Passage is one text in the form that is searched, with what it takes to get its own spelling back.
type Passage struct {
	Kind Kind
	// Turn is 0 before the first.
	Turn int
	// Inherited says that a fork took it over from the conversation that it was made from.
	Inherited bool
	// Folded has no letter case.
	Folded []byte
	// spelling holds each character that folding changed, after its distance in Folded from the one before.
	spelling []byte
}

const (
	partBytes = 1 << 20
	// overlapBytes is more than a search's longest phrase takes in any spelling.
	overlapBytes = 16 << 10
)

// Parts gives a text whole, or a long one in overlapping parts, so that folding it takes little memory.
func Parts(text string) iter.Seq[string] {
	startOf := func(at int) int {
		for back := range utf8.UTFMax {
			if utf8.RuneStart(text[at-back]) {
				return at - back
			}
		}
		return at
	}
	return func(yield func(string) bool) {
		from := 0
		for ; len(text)-from > partBytes; from = startOf(from + partBytes - overlapBytes) {
			if !yield(text[from:startOf(from+partBytes)]) {
				return
			}
		}
		yield(text[from:])
	}
}

// Set folds a text into the Passage, whose memory it uses again.
func (p *Passage) Set(text string) {
	text = norm.NFC.String(text)
	folded, spelling := p.Folded[:0], p.spelling[:0]
	copied, changedAt := 0, 0
	for at := 0; at < len(text); {
		if c := text[at]; c < utf8.RuneSelf && c-'A' > 'Z'-'A' {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if lower := foldRune(r); lower != r || r == 'ß' {
			folded = append(folded, text[copied:at]...)
			spelling = utf8.AppendRune(binary.AppendUvarint(spelling, uint64(len(folded)-changedAt)), r)
			changedAt, copied = len(folded), at+size
			folded = appendLower(folded, lower)
		}
		at += size
	}
	folded = append(folded, text[copied:]...)
	p.Folded, p.spelling = folded, spelling
}

func foldRune(r rune) rune {
	const wideOffset = 'Ａ' - 'A'
	switch {
	case r >= '⺀' && r <= '鿿':
		return r
	case r >= '０' && r <= 'ｚ' && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		r -= wideOffset
	}
	// Going through the capital joins the small letters that share one, such as σ and ς.
	return unicode.ToLower(unicode.ToUpper(r))
}

func appendLower(folded []byte, lower rune) []byte {
	if lower == 'ß' {
		return append(folded, "ss"...)
	}
	return utf8.AppendRune(folded, lower)
}

// Original gives the characters that start in a span of Folded, as they were written.
func (p *Passage) Original(from, to int) string {
	var text strings.Builder
	var room [utf8.UTFMax]byte
	for at, rest := 0, p.spelling; len(rest) > 0; {
		gap, size := binary.Uvarint(rest)
		r, width := utf8.DecodeRune(rest[size:])
		at, rest = at+int(gap), rest[size+width:]
		if at >= to {
			break
		}
		if at >= from {
			text.Write(p.Folded[from:at])
			text.WriteRune(r)
		}
		from = max(from, at+len(appendLower(room[:0], foldRune(r))))
	}
	text.Write(p.Folded[min(from, to):to])
	return text.String()
}
