package index

import (
	"strings"

	"dsh-keeper/backend/internal/dsh/markdown"
)

// Variant precedes each word that a Passage has after its text. As white space, it is part of no word of a search.
const Variant = '\f'

// withVariants gives a message as the viewer shows it: a prompt as typed, a reply without its Markdown. Then come the
// words that only its other form has, so that a search finds it in either.
func withVariants(kind Kind, text string) string {
	if kind != Prompt && kind != Reply {
		return text
	}
	text = withoutVariantMarks(text)
	shown, other := text, markdown.Plain(text)
	if other == text {
		return text
	}
	if kind == Reply {
		shown, other = other, shown
	}
	var all strings.Builder
	all.WriteString(shown)
	known := make(map[string]struct{}, len(shown)/16)
	for word := range strings.FieldsSeq(shown) {
		known[word] = struct{}{}
	}
	for word := range strings.FieldsSeq(other) {
		if _, found := known[word]; !found {
			known[word] = struct{}{}
			all.WriteByte(Variant)
			all.WriteString(word)
		}
	}
	return all.String()
}

func withoutVariantMarks(text string) string { return strings.ReplaceAll(text, string(Variant), " ") }
