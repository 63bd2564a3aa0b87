// Package sheet writes tables as Excel reads them.
package sheet

import (
	"encoding/csv"
	"io"
	"strings"
	"unicode"

	"dsh-keeper/backend/internal/lazy"
)

// notText matches what a spreadsheet would take for a formula, a number, a date or a truth value.
var notText = lazy.Regexp(`^[=+\-@'＝＋－＠]|^[\d\s.,:/%$()eE+-]*\d[\d\s.,:/%$()+-]*$|^(?i:true|false)$`)

// Cell keeps a text from being read as anything else.
func Cell(text *string) string {
	if text == nil {
		return ""
	}
	line := strings.TrimSpace(OneLine(*text))
	if notText().MatchString(line) {
		return "'" + line
	}
	return line
}

// OneLine makes a conversation's text safe for a terminal or a row: no control characters, and no change of direction.
func OneLine(text string) string {
	if !strings.ContainsFunc(text, breaksLine) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, breaksLine), " ")
}

func breaksLine(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Write starts with a byte order mark, without which Excel reads Chinese in the system's code page.
func Write(out io.Writer, separator rune, lines [][]string) error {
	if _, err := io.WriteString(out, "\uFEFF"); err != nil {
		return err
	}
	writer := csv.NewWriter(out)
	writer.Comma, writer.UseCRLF = separator, true
	return writer.WriteAll(lines)
}
