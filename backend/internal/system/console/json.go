package console

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/term"
)

// ForJSON gives the writer for JSON that goes to out. PowerShell decodes a pipe in the console's code page, such as 936,
// so on Windows all but a terminal gets ASCII, which reads the same in every code page.
func ForJSON(out io.Writer) io.Writer {
	if file, isFile := out.(*os.File); runtime.GOOS != "windows" || isFile && term.IsTerminal(int(file.Fd())) {
		return out
	}
	return &asciiWriter{out: out}
}

const flushBytes = 32 << 10

// asciiWriter writes \uXXXX for all that is not ASCII, which in JSON can only be in a string.
type asciiWriter struct {
	out io.Writer
	// partial is the start of a character that the last write cut in two.
	partial []byte
	escaped []byte
}

func (w *asciiWriter) Write(text []byte) (int, error) {
	for at, b := range text {
		if b < utf8.RuneSelf && len(w.partial) == 0 {
			w.escaped = append(w.escaped, b)
		} else {
			w.take(b)
		}
		if len(w.escaped) >= flushBytes || at == len(text)-1 {
			_, err := w.out.Write(w.escaped)
			if w.escaped = w.escaped[:0]; err != nil {
				return 0, err
			}
		}
	}
	return len(text), nil
}

func (w *asciiWriter) take(b byte) {
	for w.partial = append(w.partial, b); utf8.FullRune(w.partial); {
		char, size := utf8.DecodeRune(w.partial)
		w.partial = append(w.partial[:0], w.partial[size:]...)
		if char < utf8.RuneSelf {
			w.escaped = append(w.escaped, byte(char))
			continue
		}
		for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), char) {
			w.escaped = fmt.Appendf(w.escaped, `\u%04x`, unit)
		}
	}
}
