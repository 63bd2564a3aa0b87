package secrets

import "strings"

// class is a set of kinds of byte.
type class uint8

const (
	digit class = 1 << iota
	lower
	upper
	hex
	// joiner is - or _, and sign one of base64's + / =.
	joiner
	sign
	dot
	blank

	letter       = lower | upper
	alphanumeric = letter | digit
	inWord       = alphanumeric | joiner
	inBase64     = alphanumeric | sign
)

var classes = func() (table [256]class) {
	for kind, members := range map[class]string{
		digit: "0123456789", lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
		hex: "0123456789abcdefABCDEF", joiner: "-_", sign: "+/=", dot: ".", blank: " \t",
	} {
		for _, c := range []byte(members) {
			table[c] |= kind
		}
	}
	return table
}()

// byteAt gives 0 outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

func is(text string, at int, kind class) bool { return classes[byteAt(text, at)]&kind != 0 }

// skip gives the end of the bytes of this kind that start here.
func skip(text string, at int, kind class) int {
	for at < len(text) && classes[text[at]]&kind != 0 {
		at++
	}
	return at
}

// skipBack gives the start of the bytes of this kind that end here.
func skipBack(text string, at int, kind class) int {
	for at > 0 && classes[text[at-1]]&kind != 0 {
		at--
	}
	return at
}

// skipOne passes over the first of these texts that stands here.
func skipOne(text string, at int, choices ...string) int {
	for _, choice := range choices {
		if strings.HasPrefix(text[at:], choice) {
			return at + len(choice)
		}
	}
	return at
}

// skipEscaped passes over one of these characters, with any backslashes before it.
func skipEscaped(text string, at int, characters string) int {
	end := at
	// No text is escaped more deeply than this.
	for end < at+16 && byteAt(text, end) == '\\' {
		end++
	}
	if end < len(text) && strings.IndexByte(characters, text[end]) >= 0 {
		return end + 1
	}
	return at
}

// skipBreak passes over one \r or \n, itself or as an escape.
func skipBreak(text string, at int) int {
	switch byteAt(text, at) {
	case '\r', '\n':
		return at + 1
	case '\\':
		return skipEscaped(text, at, "rn")
	}
	return at
}

// skipSpace passes over blanks and line breaks.
func skipSpace(text string, at int) int {
	for {
		next := skipBreak(text, skip(text, at, blank))
		if next == at {
			return at
		}
		at = next
	}
}

// endsLine says that nothing but a comment follows in the line.
func endsLine(text string, at int) bool {
	next := skip(text, at, blank)
	return next == len(text) || skipBreak(text, next) > next || next > at && text[next] == '#'
}

func isAll(text string, kind class) bool { return skip(text, 0, kind) == len(text) }

func has(text string, kind class) bool {
	for at := range len(text) {
		if classes[text[at]]&kind != 0 {
			return true
		}
	}
	return false
}

func longestRun(text string, kind class) (longest int) {
	for at := 0; at < len(text); at++ {
		end := skip(text, at, kind)
		longest, at = max(longest, end-at), end
	}
	return longest
}

// isOneOf looks for a word, in any case, in a list of lower-case ones with a space on either side of each.
func isOneOf(word, list string) bool {
	return word != "" && len(word) < 32 && strings.Contains(list, " "+strings.ToLower(word)+" ")
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// isRandom tells generated text from words, by how often it changes between digits, small letters and capitals.
func isRandom(text string) bool {
	digits, humps, capitals := 0, 0, 0
	for at := 1; at < len(text); at++ {
		before, now := classes[text[at-1]], classes[text[at]]
		switch {
		case before&digit != 0 && now&letter != 0, before&letter != 0 && now&digit != 0:
			digits++
		case before&lower != 0 && now&upper != 0:
			humps++
		}
		if now&upper != 0 {
			capitals++
		}
	}
	return digits >= 4 && digits*12 >= len(text) || len(text) >= 12 && (digits+humps)*4 >= len(text) ||
		len(text) >= 20 && humps >= 3 && capitals*10 >= len(text)*3
}

// isID recognises a hash, a UUID, either of them after a word, and an integrity string.
func isID(text string) bool {
	word := skip(text, 0, letter)
	if isOneOf(text[:word], " sha md ") && is(text, word, digit) {
		return true
	}
	if is(text, word, joiner) || byteAt(text, word) == ':' {
		text = text[word+1:]
	}
	return isAll(text, hex|joiner)
}
