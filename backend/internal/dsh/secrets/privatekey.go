package secrets

import "strings"

const (
	// keyLine and longestKeyLine bound a whole line of a private key that has several.
	keyLine, longestKeyLine = 40, 76
	// keyGap is the most that may lie between two lines: a line number, a file's name, quotes, or the cipher's headers.
	keyGap = 160
	armour = "-----"
)

// privateKey takes the body of one, whatever its lines are wrapped in, and also if its start or its end is missing.
func (f *finder) privateKey(start, end int) bool {
	text := f.text
	switch word := text[start:end]; {
	case word == "BEGIN" || word == "END" || strings.HasSuffix(word, armour+"END"):
		label, _, closed := strings.Cut(text[end:min(end+keyLine, len(text))], "----")
		if !closed || !strings.Contains(label, " PRIVATE KEY") {
			return false
		}
		if word == "BEGIN" {
			return f.keyFrom(skip(text, end+len(label), joiner))
		}
		return f.keyBefore(end)
	case word == "Private-Lines":
		// PuTTY's file.
		return f.keyFrom(end)
	case len(word) >= len("MIIEvQIBAAK") && word[0] == 'M' && word[1] == 'I':
		// PKCS #8 and #1 with no armour, as Alipay and WeChat Pay have them in a configuration.
		return skipOne(word, len("MIIEvQ"), "IBADAN", "IBAAK") > len("MIIEvQ") && f.keyFrom(start)
	}
	return false
}

// nextRun gives the next stretch of base64 that starts before limit, or an empty one at an armour line or at the limit.
func nextRun(text string, at, limit int) (start, end int) {
	for limit = min(limit, len(text)); at < limit && !strings.HasPrefix(text[at:], armour); {
		if is(text, at, inBase64) {
			return at, skip(text, at, inBase64)
		}
		at = max(at+1, skipBreak(text, at))
	}
	return at, at
}

func (f *finder) keyFrom(from int) bool {
	text, first, last := f.text, -1, from
	var lines []string
	// short is the end of the latest run that is too short for a whole line. The last line is such a run.
	short, hasWords := 0, false
	for at := from; ; {
		start, end := nextRun(text, at, last+keyGap)
		run := text[start:end]
		if at = end; run == "" {
			if first >= 0 && strings.HasPrefix(strings.TrimLeft(text[end:], "-"), "END") {
				last = max(last, short)
			}
			break
		}
		hasWords = hasWords || strings.ContainsAny(text[last:start], "();{}")
		isCut := first >= 0 && len(lines[len(lines)-1]) <= longestKeyLine && (end == len(text) || skipOne(text, end, "…", "...") > end)
		switch {
		case len(run) >= keyLine && has(run, upper) || !hasWords && (len(run) >= 16 || isCut):
			if first < 0 {
				first = start
			}
			last, lines, hasWords = end, append(lines, run), false
		case has(run, letter):
			short, hasWords = end, true
		case strings.HasSuffix(run, "="):
			short = end
		}
	}
	if first < 0 {
		return false
	}
	f.add(first, last)
	f.found[len(f.found)-1].value = strings.Join(lines, "\n")
	return true
}

// keyBefore takes the lines that lead up to a key's last, as `tail` shows them.
func (f *finder) keyBefore(last int) bool {
	const longestKey = 16 << 10
	first, lineEnd := -1, 0
	for at := max(f.done, last-longestKey); at < last; {
		start, end := nextRun(f.text, at, last)
		if end-start >= keyLine && has(f.text[start:end], upper) {
			if first < 0 || start-lineEnd > keyGap {
				first = start
			}
			lineEnd = end
		}
		if at = max(end, start+1); start == end && last-at > len(armour+"END") {
			first = -1
		}
	}
	return first >= 0 && last-lineEnd <= keyGap && f.keyFrom(first)
}
