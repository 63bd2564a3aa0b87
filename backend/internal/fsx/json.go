package fsx

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/wording"
)

// ReadJSON decodes a file into value and returns its text, which is nil when there is no such file.
func ReadJSON(path string, value any) ([]byte, error) {
	text, err := ReadText(path)
	return decodeJSON(path, text, err, value)
}

// ReadSavedJSON is ReadJSON for a file that DSH may be saving. It also says whether the file starts with a byte order
// mark, which Keeper reads past and DSH does not.
func ReadSavedJSON(path string, value any) (text []byte, marked bool, err error) {
	AwaitSaves(path)
	text, marked, err = asText(ReadFile(path))
	text, err = decodeJSON(path, text, err, value)
	return text, marked, err
}

// These say that a file could be read, but not decoded.
const (
	ErrNotJSON   wording.Kind = "json-broken"
	ErrWrongType wording.Kind = "json-wrong-type"
)

func decodeJSON(path string, text []byte, err error, value any) ([]byte, error) {
	// A link to an unplugged drive must not be read as an empty file.
	if errors.Is(err, fs.ErrNotExist) && !IsLink(path) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if IsTooDeep(text) {
		return nil, TooDeep(path)
	}
	err = json.Unmarshal(text, value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, ErrWrongType.New("path", path, "line", lineAt(text, mismatch.Offset))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		broken := ErrNotJSON.New("path", path, "line", lineAt(text, syntax.Offset), "detail", syntax.Error())
		if strings.HasPrefix(syntax.Error(), "unexpected end") {
			broken.Cause = wording.New("ends-early")
		}
		return nil, broken
	}
	return text, err
}

func lineAt(text []byte, offset int64) string {
	return strconv.Itoa(1 + bytes.Count(text[:min(max(offset-1, 0), int64(len(text)))], []byte("\n")))
}

// ReadVersioned is ReadJSON for a file with a top-level "version", which must not be above newest.
func ReadVersioned(path string, newest int, value any) ([]byte, error) {
	var head struct{ Version int }
	text, err := ReadJSON(path, value)
	if err != nil {
		// A newer format may not fit value at all, and then its version is the better message.
		_, _ = ReadJSON(path, &head)
	} else {
		_ = json.Unmarshal(text, &head)
	}
	if head.Version > newest {
		return nil, ErrTooNew.New("path", path, "version", strconv.Itoa(head.Version))
	}
	return text, err
}

// WriteJSON writes value with two-space indentation and a final newline, as DSH does.
// A json.RawMessage keeps its key order and its spelling of strings and numbers.
func (w Writer) WriteJSON(path string, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return w.WriteFile(path, text.Bytes())
}

// ErrTooNew says that a file has a newer version than Keeper knows.
const ErrTooNew wording.Kind = "file-too-new"
