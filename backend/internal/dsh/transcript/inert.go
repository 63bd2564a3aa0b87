package transcript

import (
	"bufio"
	"strings"
	"unicode"

	"dsh-keeper/backend/internal/lazy"
)

// hardBreak keeps two lines apart, which Markdown would otherwise join.
const hardBreak = "  \n"

var (
	// isLaidOut matches an indented line, a gap wider than a space, or a fence: such a text depends on its white space.
	isLaidOut = lazy.Regexp("(?m)^(?:[ \t]+\\S|```|~~~)|(?:\t|  ) *\\S")
	// briefMark matches what starts a heading or an item of a brief.
	briefMark = lazy.Regexp(`^(?:#{1,6} |- (?:\[[ x]\] )?)`)
	lineBreak = lazy.Regexp(`[ \t]*\n\s*`)
)

// Printable drops the characters that would control a terminal or turn text round, and keeps lines and tabs.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if isUnprintable(r) {
			return -1
		}
		return r
	}, text)
}

func isUnprintable(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r))
}

// WriteIndented writes what is Printable of a text, trimmed, with a prefix before each line and a line end after the last.
func WriteIndented(out *bufio.Writer, prefix, text string) {
	writePrefixed(out, prefix, strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || isUnprintable(r) }))
}

func writePrefixed(out *bufio.Writer, prefix string, parts ...string) {
	lines := strings.NewReplacer("\n", "\n"+prefix)
	_, _ = out.WriteString(prefix)
	for _, part := range parts {
		for piece := range Pieces(part) {
			_, _ = lines.WriteString(out, Printable(piece))
		}
	}
	_ = out.WriteByte('\n')
}

// Quote makes a block quotation of a text.
func Quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(Printable(text)), "\n", "\n> ")
}

// Inert gives Markdown that reads as a brief does. A brief is sent as plain text, so only its headings, items and
// quotations are marks.
func Inert(brief string) string {
	var blocks []string
	lines := strings.Split(strings.TrimSpace(Printable(brief)), "\n")
	for len(lines) > 0 {
		var run []string
		kind := kindOfLine(lines[0])
		for ; len(lines) > 0 && kindOfLine(lines[0]) == kind; lines = lines[1:] {
			switch line := lines[0]; kind {
			case ">":
				run = append(run, strings.TrimPrefix(line[1:], " "))
			case "":
				run = append(run, line)
			default:
				mark := briefMark().FindString(line)
				run = append(run, mark+literal(line[len(mark):]))
			}
		}
		block := strings.Join(run, "\n")
		switch kind {
		case ">":
			block = Quote(verbatim(block))
		case "":
			block = verbatim(block)
		}
		if block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, "\n\n")
}

func kindOfLine(line string) string {
	if strings.HasPrefix(line, ">") || briefMark().MatchString(line) {
		return line[:1]
	}
	return ""
}

// literal gives one line of Markdown that reads as this very text.
func literal(text string) string {
	var line inline
	line.literal(lineBreak().ReplaceAllString(strings.Trim(Printable(text), " \t\n"), " "))
	return line.finish()
}

// verbatim gives Markdown that reads as this very text, line for line.
func verbatim(text string) string {
	text = strings.Trim(Printable(text), "\n")
	if isLaidOut().MatchString(text) {
		return fenced("", text+"\n")
	}
	var page strings.Builder
	gap := ""
	for line := range strings.Lines(text) {
		if line = literal(line); line != "" {
			page.WriteString(gap + line)
			gap = hardBreak
		} else if gap != "" {
			gap = "\n\n"
		}
	}
	return page.String()
}

func fenced(info, code string) string {
	fence := fenceFor(code, 3)
	return fence + strings.ReplaceAll(info, "`", "") + "\n" + code + fence
}

// fenceFor gives more backticks than the code has in a row.
func fenceFor(code string, least int) string {
	run := 0
	for _, r := range code {
		if r == '`' {
			run++
			least = max(least, run+1)
		} else if !isUnprintable(r) {
			run = 0
		}
	}
	return strings.Repeat("`", least)
}
