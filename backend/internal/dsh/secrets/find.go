// Package secrets finds keys, tokens, private keys and passwords in text, and masks them. It knows one by its form, or by
// the name that it stands under, and never by randomness alone: hashes and ids look just as random.
package secrets

import (
	"cmp"
	"slices"
	"strings"
)

// Hidden stands for what is not shown.
const Hidden = "•••"

// span is where a secret lies in a text.
type span struct {
	start, end int
	// value tells it from other secrets. Of a private key it is the lines, without what lies between them.
	value string
}

// finder makes one pass over the words of a text, which may have JSON's escapes in it.
type finder struct {
	text string
	// inConfig says that the text is a configuration and holds no code, so whatever has a secret's name is one.
	inConfig bool
	found    []span
	// done is the end of the last secret.
	done int
	// spent counts the bytes that were read ahead.
	spent int
}

func find(text string, inConfig bool) []span {
	return (&finder{text: text, inConfig: inConfig}).all()
}

func (f *finder) all() []span {
	text := f.text
	for at := 0; at < len(text); {
		switch c := text[at]; {
		case classes[c]&inWord != 0:
			start := at
			if at = skip(text, at, inWord); at-start > 1 {
				f.word(f.trueStart(start, at), at)
			}
		case c >= 0xE4:
			f.chineseName(at)
			at++
		default:
			at++
		}
		at = max(at, f.done)
	}
	return f.found
}

func (f *finder) word(start, end int) {
	if end > start && !f.token(start, end) && !f.privateKey(start, end) && !f.address(start, end) && !f.command(start, end) {
		f.named(start, end)
	}
}

// reach gives the end of what may be read ahead from here. In a text that is all names and no spaces, each name would have
// the same long stretch judged again, so the reach shrinks once that has cost too much.
func (f *finder) reach(at, longest int) int {
	const spentPerByte, allowance, shortReach = 16, 8 * longestQuoted, 32
	if f.spent > spentPerByte*at+allowance {
		return skip(f.text, min(at+shortReach, len(f.text)), inWord)
	}
	return min(at+longest, len(f.text))
}

// readTo notes how far was read ahead, and gives that end.
func (f *finder) readTo(start, end int) int {
	f.spent += end - start
	return end
}

// endAt gives the place of the first of these characters, or else the end of the reach.
func (f *finder) endAt(at int, characters string) int {
	end := f.reach(at, longestQuoted)
	if next := strings.IndexAny(f.text[at:end], characters); next >= 0 {
		end = at + next
	}
	return f.readTo(at, end)
}

// add notes a secret, and gives true.
func (f *finder) add(start, end int) bool {
	f.found, f.done = append(f.found, span{start, end, f.text[start:end]}), max(f.done, end)
	return true
}

// trueStart passes over what only seems to begin a word: the rest of an escape or of a terminal's colour, and dashes.
func (f *finder) trueStart(start, end int) int {
	switch word := f.text[start:end]; byteAt(f.text, start-1) {
	case '\\':
		if word[0] == 'u' && len(word) >= len("u0000") && isAll(word[1:5], hex) {
			start += len("u0000")
		} else if strings.IndexByte("nrt", word[0]) >= 0 && (!f.inConfig || !strings.EqualFold(word, "token")) {
			start++
		}
	case '%':
		if len(word) >= len("20") && isAll(word[:2], hex) {
			start += len("20")
		}
	case '[', ';':
		if digits := skip(word, 0, digit); byteAt(word, digits) == 'm' && (digits > 0 || byteAt(f.text, start-2) == 0x1B) {
			start += digits + 1
		}
	}
	for start < end && classes[f.text[start]]&alphanumeric == 0 {
		start++
	}
	return start
}

// merged puts spans in order, and joins those that overlap. Of two that are the same, the earlier one gives the value.
func merged(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	joined := spans[:0]
	for _, next := range spans {
		if last := len(joined) - 1; last >= 0 && next.start < joined[last].end {
			joined[last].end = max(joined[last].end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// replaced gives a text in parts: what lies between the secrets, and what stands for each.
func replaced(text string, spans []span, with func(secret string) string) (parts []string) {
	done := 0
	for _, found := range spans {
		parts, done = append(parts, text[done:found.start], with(text[found.start:found.end])), found.end
	}
	return append(parts, text[done:])
}

// Hide gives Hidden for any secret.
func Hide(string) string { return Hidden }

// ReplaceInConfig replaces the secrets of a configuration file: also short and plain ones, and a URL's user.
func ReplaceInConfig(text string, with func(secret string) string) string {
	return strings.Join(replaced(text, merged(find(text, true)), with), "")
}
