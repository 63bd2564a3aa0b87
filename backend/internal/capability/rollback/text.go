package rollback

import (
	"slices"
	"strings"
	"unicode/utf16"
)

const (
	byteOrderMark = "\xef\xbb\xbf"
	// endingSample is how many UTF-16 units DSH looks at to choose a file's line ending.
	endingSample = 4096
)

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func withCRLF(text string) string { return strings.ReplaceAll(withLF(text), "\n", "\r\n") }

// plain is a file as DSH's tools and the log show it.
func plain(data string) string { return withLF(strings.TrimPrefix(data, byteOrderMark)) }

// withEitherEnd gives a text as it is, and with its final newline added or taken away.
func withEitherEnd(text string) []string {
	if cut, found := strings.CutSuffix(text, "\n"); found {
		return []string{text, cut}
	}
	return []string{text, text + "\n"}
}

// endingLike takes a text's final newline away if model has none. An empty last line exists only by its newline.
func endingLike(model, text string) string {
	if model == "" || strings.HasSuffix(model, "\n") || strings.HasSuffix("\n"+text, "\n\n") {
		return text
	}
	return strings.TrimSuffix(text, "\n")
}

// mostlyCRLF is DSH's rule for the line ending that an edit writes back.
func mostlyCRLF(data string) bool {
	data = strings.TrimPrefix(data, byteOrderMark)
	units := 0
	for at, letter := range data {
		if units += utf16.RuneLen(letter); units > endingSample {
			data = data[:at]
			break
		}
	}
	return 2*strings.Count(data, "\r\n") > strings.Count(data, "\n")
}

// styledLike converts a plain text to the line endings and byte order mark of model. Unchanged lines keep their endings.
func styledLike(model, text string) string {
	mark := ""
	if strings.HasPrefix(model, byteOrderMark) {
		mark = byteOrderMark
	}
	if !strings.Contains(model, "\r\n") {
		return mark + text
	}
	kept, lines := slices.Collect(strings.Lines(model[len(mark):])), slices.Collect(strings.Lines(text))
	head, tail, shorter := 0, 0, min(len(kept), len(lines))
	for head < shorter && withLF(kept[head]) == lines[head] {
		head++
	}
	for head+tail < shorter && withLF(kept[len(kept)-1-tail]) == lines[len(lines)-1-tail] {
		tail++
	}
	changed := strings.Join(lines[head:len(lines)-tail], "")
	if mostlyCRLF(model) {
		changed = withCRLF(changed)
	}
	return mark + strings.Join(kept[:head], "") + changed + strings.Join(kept[len(kept)-tail:], "")
}

// savedForms are the usual ways in which a file with this text is saved.
func savedForms(data string) []string {
	var all []string
	for _, text := range withEitherEnd(plain(data)) {
		all = append(all, text, withCRLF(text), byteOrderMark+text, byteOrderMark+withCRLF(text))
	}
	return all
}

// swapOnce replaces the only occurrence of from. Two that overlap are two.
func swapOnce(text, from, to string) (string, bool) {
	at := strings.Index(text, from)
	if at < 0 || at != strings.LastIndex(text, from) {
		return "", false
	}
	return text[:at] + to + text[at+len(from):], true
}
