package config

import (
	"bytes"
	"cmp"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-keeper/backend/internal/lazy"
)

// ByteOrderMark may start a YAML file, but no JSON file.
const ByteOrderMark = "\uFEFF"

var (
	lineWithEnding = lazy.Regexp(`[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+`)
	lineEnding     = lazy.Regexp(`\r\n|\r|\n`)
)

// Edit gives a configuration file other content. Old or New is nil where there is no file.
type Edit struct {
	Path     string
	Old, New []byte
	// Mode, if set, replaces the file's permissions.
	Mode fs.FileMode
}

// Lines splits a text, and leaves each line its ending.
func Lines(text string) []string { return lineWithEnding().FindAllString(text, -1) }

// TrimEnding takes one line ending away.
func TrimEnding(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

// NewlineOf gives a text's first line ending, or the usual one.
func NewlineOf(text string) string { return cmp.Or(lineEnding().FindString(text), "\n") }

// WithLine adds a line at the end of a text.
func WithLine(text, line, newline string) string {
	if text != "" && TrimEnding(text) == text {
		text += newline
	}
	return text + line + newline
}

// Decode gives a file's text with no byte order mark, and says whether it was saved as UTF-16.
func Decode(data []byte) (text string, wide bool) {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if rest, marked := bytes.CutPrefix(data, []byte(ByteOrderMark)); marked {
		// The decoder would replace what is not UTF-8, such as a comment in GBK.
		decoded = rest
	}
	return string(decoded), bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}
