package transcript

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"

	"dsh-keeper/backend/internal/lazy"
)

var (
	// startsBlock matches a line that would be no part of its paragraph. Its group is what precedes the mark.
	startsBlock = lazy.Regexp(`^(?:(\d{1,9})[.)](?:\s|$)|(?:#{1,6}|[-+*])(?:\s|$)|>|~~~|[-=_*:|\s]+$)`)
	// closesHeading matches what a heading would drop from its end.
	closesHeading = lazy.Regexp(`\s(#+)$`)
	entityAtStart = lazy.Regexp(`^&#?\w{1,32};`)
	addressStart  = lazy.Regexp(`(?i)(www)(\.)|(://)`)
)

// inline writes the text of one block. Only what it is told to be a link or code can be read as one, and nothing as HTML
// or an image.
type inline struct {
	out []byte
	// word is where the text starts that has had no space and no mark since.
	word           int
	inLink, inCell bool
}

// mark writes what only works if a reader sees it. A reader takes all up to the next space into a bare address, so
// one that runs into a mark is made text.
func (w *inline) mark(written string) {
	if word := w.out[w.word:]; !w.inLink && len(word) >= len("://") {
		w.out = append(w.out[:w.word], addressStart().ReplaceAll(word, []byte(`$1\$2$3`))...)
	}
	w.out = append(w.out, written...)
	w.word = len(w.out)
}

func (w *inline) escape(c byte) {
	if c == '<' {
		// Not every reader lets a backslash stop HTML.
		w.mark("&lt;")
	} else {
		w.mark(string([]byte{'\\', c}))
	}
}

func (w *inline) endsWith(c byte) bool { return len(w.out) > 0 && w.out[len(w.out)-1] == c }

// add writes a byte of text, but for a backslash. It leaves emphasis and entities to the reader.
func (w *inline) add(c byte) {
	switch {
	case c == '<', c == '`', c == '|' && w.inCell, (c == '[' || c == ']') && w.inLink,
		c == '[' && w.endsWith('!'), (c == '(' || c == ':') && w.endsWith(']'):
		w.escape(c)
	default:
		if w.out = append(w.out, c); c == ' ' || c == '\n' {
			w.word = len(w.out)
		}
	}
}

// source writes text as its author spelled it, which keeps emphasis and formulas.
func (w *inline) source(text []byte) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c != '\\':
			w.add(c)
		case i+1 == len(text):
			w.escape(c)
		case util.IsPunct(text[i+1]):
			i++
			w.escape(text[i])
		default:
			w.out = append(w.out, c)
		}
	}
}

// literal writes one line so that it reads as this very text.
func (w *inline) literal(text string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '_':
			rest := strings.TrimLeft(text[i:], "_")
			before, _ := utf8.DecodeLastRuneInString(text[:i])
			after, _ := utf8.DecodeRuneInString(rest)
			for range len(text) - i - len(rest) {
				// Inside a word, an underscore is plain.
				if isOfWord(before) && isOfWord(after) {
					w.add(c)
				} else {
					w.escape(c)
				}
			}
			i = len(text) - len(rest) - 1
		case c == '\\' && i+1 < len(text) && !util.IsPunct(text[i+1]):
			w.out = append(w.out, c)
		case c == '\\', c == '*', c == '~', c == '$', c == '[' && i == 0, c == '&' && entityAtStart().MatchString(text[i:min(i+40, len(text))]):
			w.escape(c)
		default:
			w.add(c)
		}
	}
}

func isOfWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (w *inline) code(code string) {
	// Readers differ on where such a cell ends.
	if w.inCell && strings.Contains(code, `\|`) || code == "" {
		w.literal(code)
		return
	}
	if w.inCell {
		code = strings.ReplaceAll(code, "|", `\|`)
	}
	if strings.Trim(code, " ") != "" && strings.Trim(code, " `") != code {
		code = " " + code + " "
	}
	fence := fenceFor(code, 1)
	w.mark(fence + code + fence)
}

// link writes a link around what label writes. The tail must need no further escapes.
func (w *inline) link(label func(), tail string) {
	if w.endsWith('!') && w.word < len(w.out) {
		w.out = w.out[:len(w.out)-1]
		w.escape('!')
	}
	w.mark("[")
	w.inLink = true
	label()
	w.mark("](" + tail + ")")
	w.inLink = false
}

// finish gives the text, in which no line starts a block.
func (w *inline) finish() string {
	var done bytes.Buffer
	for line := range bytes.Lines(bytes.Trim(w.out, " \t\n")) {
		if line = bytes.TrimLeft(line, " \t\n"); len(line) == 0 {
			continue
		}
		if found := startsBlock().FindSubmatchIndex(line); found != nil {
			at := max(found[3], 0)
			done.Write(line[:at])
			done.WriteByte('\\')
			line = line[at:]
		}
		done.Write(line)
	}
	return closesHeading().ReplaceAllString(done.String(), ` \$1`)
}
