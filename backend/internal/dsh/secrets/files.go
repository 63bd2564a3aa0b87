package secrets

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// pieceBytes is the most text that is copied at once.
const pieceBytes = 1 << 20

// LearnLog takes in all that a log holds after a cursor, tools' output too, and gives the next cursor. Of a damaged log it
// takes what decodes.
func (k *Known) LearnLog(ctx context.Context, path string, from sessionlog.Cursor) (sessionlog.Cursor, error) {
	var reader jsonReader
	end, err := sessionlog.Salvage(ctx, path, from, func(line []byte, _ sessionlog.Place) {
		// The pieces of a stream come again as one message.
		if kind := event.Type(line); kind != "assistant/chunk" && !event.IsPacked(kind) {
			reader.learn(k, line, 0)
		}
	})
	if fsx.IsUnreadable(err) || ctx.Err() != nil {
		return from, err
	}
	return end.Cursor, nil
}

// jsonReader has a buffer for the strings of a line, and one for those of the JSON within them: a tool's arguments.
type jsonReader [2][]byte

// inPlace spares a copy of every line. Known copies what it keeps.
func inPlace(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// learn reads each string of some JSON as the text that it stands for, so that a secret is learnt as it is really spelled.
func (r *jsonReader) learn(known *Known, data []byte, depth int) {
	text := inPlace(data)
	// name is where the string before starts, if that may name this one.
	name := -1
	for at := 0; ; {
		start := strings.IndexByte(text[at:], '"') + at
		if start < at {
			return
		}
		if strings.Trim(text[at:start], ":, ") != "" {
			name = -1
		}
		end := closingQuote(text, start+1)
		if end < 0 {
			known.Learn(text[start+1:])
			return
		}
		at = end + 1
		value := data[start+1 : end]
		if len(value) < pieceBytes && bytes.IndexByte(value, '\\') >= 0 {
			r[depth], _ = jsontext.AppendUnquote(r[depth][:0], data[start:at])
			value = r[depth]
		}
		if name >= 0 && len(value) < longestQuoted {
			quote := `"`
			if bytes.IndexByte(value, '"') >= 0 {
				quote = "'"
			}
			known.Learn(text[name:start] + quote + inPlace(value) + quote)
		}
		if name = -1; len(value) < 64 && kindOfAssigned("", inPlace(value)) != noSecret {
			name = start
		}
		if depth == 0 && bytes.HasPrefix(value, []byte(`{"`)) && fsx.IsJSON(value) {
			r.learn(known, value, 1)
		} else {
			known.Learn(inPlace(value))
		}
	}
}

func closingQuote(text string, at int) int {
	for {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return -1
		}
		before := text[at : at+next]
		if at += next + 1; (len(before)-len(strings.TrimRight(before, `\`)))%2 == 0 {
			return at - 1
		}
	}
}

// LearnFile takes in those of a text file of any size, also in UTF-16. It passes over a binary one.
func (k *Known) LearnFile(ctx context.Context, path string) error {
	file, err := fsx.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	size := int(min(2*fsx.StampOf(path).Size+1, pieceBytes))
	text := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), size)
	for ctx.Err() == nil {
		piece, err := text.Peek(text.Size())
		if bytes.IndexByte(piece, 0) >= 0 {
			return nil
		}
		if k.Learn(inPlace(piece)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		// The pieces overlap, so that one of them has each secret whole.
		_, _ = text.Discard(max(len(piece)-lookAhead, len(piece)/2))
	}
	return ctx.Err()
}
