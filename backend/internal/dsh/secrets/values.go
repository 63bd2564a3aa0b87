package secrets

import "strings"

const (
	// longestValue bounds the search for the end of a password or a command, and longestQuoted that for a closing quote.
	longestValue, longestQuoted = 512, 8 << 10
	quotes                      = "\"'`"
)

// setting says how surely what follows a name is its value.
type setting int

const (
	// inProse is after a space, a comma or a word such as "is".
	inProse setting = iota
	// inCode is where an expression could stand.
	inCode
	// asLiteral is in quotes, in a variable's assignment, in a URL's query or in a connection string.
	asLiteral
)

// candidate is a name with what may be its value.
type candidate struct {
	kind        kind
	name, value string
	setting     setting
	// takesIDs says that under this name a hash or a UUID is a key.
	takesIDs bool
}

// assigned takes the value of the name that lies here.
func (f *finder) assigned(found kind, start, end int) {
	text := f.text
	c := candidate{kind: found, name: text[start:end]}
	before := byteAt(text, start-1)
	isFlag := before == '-' && (byteAt(text, start-2) == '-' || is(text, start-2, blank) && is(text, start, upper))
	at, separator := f.afterSeparator(start, end)
	if separator == "" || separator == " " && !isFlag && strings.EqualFold(c.name, "pass") {
		return
	}
	isTight := separator == "=" && at == end+1
	isField := isTight && (before == '?' || before == '&' || before == ';')
	c.takesIDs = found >= token || isField || isVariable(c.name)
	switch {
	case isField, isTight && (isFlag || isVariable(c.name)), separator == ">":
		c.setting = asLiteral
	case separator == "=", separator == ":", isFlag && separator == " ":
		c.setting = inCode
	case found < secretKey && is(text, start, letter) && !isVariable(c.name) && !isFlag && !strings.EqualFold(c.name, "bearer"):
		c.takesIDs = c.takesIDs && separator == "is"
	}
	if f.inConfig && (c.setting != inProse || isFlag) && f.configValue(c, at) {
		return
	}
	if below := skipSpace(text, skipOne(text, skipSpace(text, skipOne(text, at, "|-", ">-", "|", ">")), "```")); separator == ":" && strings.ContainsAny(text[at:below], "\n\\") {
		// The value may have a line to itself.
		if stop := f.plainEnd(below); !endsLine(text, stop) || strings.ContainsAny(strings.TrimRight(text[below:stop], "="), ":=") {
			return
		}
		at, c.setting = below, inProse
	}
	first, last, quoted := f.valueAt(at)
	if scheme := skip(text, first, letter); byteAt(text, scheme) == ' ' && c.setting != inProse && isOneOf(text[first:scheme], " bearer basic token bot apikey ") {
		first, last, _ = f.valueAt(scheme + 1)
		c.kind, c.setting = secretKey, asLiteral
	} else if found == cookie && !quoted {
		last = f.endAt(first, "\r\n\\"+quotes)
	} else if !quoted {
		last = first + len(withoutWhatFollows(text[first:last], found))
	}
	c.value = text[first:last]
	switch {
	case quoted && (c.setting == inCode || found == password && separator != "," && text[first-1] != '`' && separator != " "):
		c.setting = asLiteral
	case !quoted && isExpression(text[first:max(last, f.plainEnd(first))], c.setting):
		return
	case c.setting == inCode && found == password && (separator != "=" || isTight) && endsLine(text, last) && isAll(c.value, lower|joiner) &&
		!strings.Contains(c.value, "_"):
		// YAML or a properties file: code would have a comma here.
		c.setting = asLiteral
	}
	if c.isSecret() {
		f.add(first, last)
	}
}

// afterSeparator passes over what lies between a name and its value, and says which of = : > , is and a space that comes to.
func (f *finder) afterSeparator(start, end int) (at int, separator string) {
	text := f.text
	if byteAt(text, start-1) == '<' && byteAt(text, end) == '>' {
		return end + 1, ">"
	}
	closed := skipOne(text, skipEscaped(text, end, quotes), "]", "**")
	at = skip(text, closed, blank)
	// A list of variables names each in one field, and gives its value in the next.
	if field := skipEscaped(text, skipSpace(text, skipOne(text, at, ",")), quotes); field > closed && strings.HasPrefix(text[field:], "value") {
		at = skipEscaped(text, field+len("value"), quotes)
	}
	next := at
	switch {
	case skipOne(text, at, "==", "::") > at && !f.inConfig, skipOne(text, at, "://") > at:
		return at, ""
	case skipOne(text, at, "=", ":=", "＝") > at, byteAt(text, start-1) == '{' && strings.HasPrefix(text[at:], ":-"):
		next, separator = skipOne(text, at, "=>", "=", ":=", ":-", "＝"), "="
	case skipOne(text, at, ":", "：") > at:
		next, separator = skipOne(text, at, ":** ", "：**", ":", "："), ":"
		// A type may come before the value.
		if typed := skip(text, skip(text, next, blank), letter); strings.HasPrefix(text[typed:], " = ") {
			next, separator = typed+len(" = "), "="
		}
	case skipOne(text, at, "is ", "is:", "是", "为", "改成", "改为", "设为", "设置为") > at:
		next, separator = skipOne(text, skipOne(text, at, "is", "是", "为", "改成", "改为", "设为", "设置为"), ":", "："), "is"
	case byteAt(text, at) == ',' && (closed > end || byteAt(text, start-1) == '-'):
		next, separator = skipSpace(text, at+1), ","
	case byteAt(text, at) == '|' && at > closed:
		next, separator = at+1, ","
	case byteAt(text, start-1) == '-' && byteAt(text, skipSpace(text, at)) == '-' && is(text, skipSpace(text, at)+1, blank):
		// Arguments in a list of YAML's.
		next, separator = skipSpace(text, at)+1, ","
	case at > closed || !is(text, start, inWord):
		separator = " "
	}
	return skip(text, next, blank), separator
}

// valueAt gives what is quoted here, or else all up to the next space.
func (f *finder) valueAt(at int) (first, last int, quoted bool) {
	text := f.text
	if first = skipEscaped(text, at, quotes); first == at {
		first = skipOne(text, at, "“", "‘", "「", "**")
		last = f.plainEnd(first)
		if strings.HasPrefix(text[at:], "**") {
			last = first + len(strings.TrimRight(text[first:last], "*."))
		}
		return first, last, false
	}
	quote, escapes := text[first-1], first-1-at
	for end, limit := first, f.reach(first, longestQuoted); end < limit && text[end] != '\n'; end++ {
		if f.spent++; text[end] != quote {
			continue
		}
		if value := strings.TrimRight(text[first:end], `\`); end-first-len(value) <= escapes {
			return first, first + len(value), true
		}
	}
	return first, f.plainEnd(first), false
}

// plainEnd gives the end of a value that has no quotes.
func (f *finder) plainEnd(at int) int {
	for limit := f.reach(at, longestQuoted); at < limit; at++ {
		f.spent++
		switch c := f.text[at]; {
		case c <= ' ', c > '~', c == '"', c == '\'', c == '`', c == '<' && skipOne(f.text, at, "</", "<br") > at:
			return at
		case c == '\\' && (skipEscaped(f.text, at, quotes+"nrt") > at || !is(f.text, at+1, inWord|sign) && byteAt(f.text, at+1) != '*'):
			return at
		}
	}
	return at
}

// withoutWhatFollows cuts the next field and closing marks off. A password may itself have any mark in it.
func withoutWhatFollows(value string, found kind) string {
	for at := range len(value) {
		if strings.IndexByte(",;&|)]}", value[at]) < 0 {
			continue
		}
		name := skip(value, at+1, inWord)
		isField := is(value, at+1, letter) && (byteAt(value, name) == '=' || byteAt(value, name) == ':')
		// A connection string's names have spaces in them.
		isField = isField || value[at] == ';' && isOneOf(value[at+1:], " user initial data integrated persist connect connection ssl ")
		if found != password || isField || strings.HasPrefix(value[at:], "&&") {
			value = value[:at]
			break
		}
	}
	if strings.HasSuffix(value, "...") && len(value) < 20 {
		return value
	}
	return strings.TrimRight(value, ".,;:)]}")
}

// configValue takes any value of a plain secret's name, and a long one of a name that may be a secret's.
func (f *finder) configValue(c candidate, at int) bool {
	text := f.text
	first, last, quoted := f.valueAt(at)
	if !IsName(c.name) {
		last = skip(text, first, inWord|dot)
		return is(text, first, alphanumeric) && last-first >= 16 && f.add(first, skip(text, first, inWord|dot|sign))
	}
	switch mark := byteAt(text, at); {
	case quoted:
	case mark == '|' || mark == '>':
		first = skip(text, at+1, joiner|sign)
		for last = first; ; {
			line := skipSpace(text, last)
			end := f.endAt(line, " \t\r\n")
			if end == line || !is(text, line-1, blank) || strings.Contains(text[line:end], ":") || !endsLine(text, end) {
				break
			}
			last = end
		}
	case strings.IndexByte("#!&*[{", mark) >= 0, mark == '-' && c.setting == inProse:
		return false
	default:
		last = f.endAt(first, "\n,}]#\"'")
		last = first + len(strings.TrimRight(text[first:last], " \t\r"))
	}
	return first < last && !isOneOf(text[first:last], " true false null ") && f.add(first, last)
}
