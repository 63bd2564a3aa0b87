package fsx

import (
	"bytes"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/wording"
)

// MaxDepth is how deeply JSON may nest. Go's own decoders stop at the same depth.
const MaxDepth = 10_000

// IsJSON says whether text is one JSON value within MaxDepth.
func IsJSON(text []byte) bool {
	return !IsTooDeep(text) && gjson.ValidBytes(text) //nolint:forbidigo // The depth is known here.
}

// IsTooDeep says whether text nests past MaxDepth, be it valid JSON or not. It is nearly free for ordinary text.
func IsTooDeep(text []byte) bool {
	if len(text) <= MaxDepth || bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= MaxDepth {
		return false
	}
	for at, depth := 0, 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case '[', '{':
			if depth++; depth > MaxDepth {
				return true
			}
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return false
}

// ErrTooDeep is the kind of TooDeep's reason.
const ErrTooDeep wording.Kind = "json-too-deep"

// TooDeep is the reason for refusing such a file.
func TooDeep(path string) *wording.Reason {
	return ErrTooDeep.New("path", path, "limit", "10,000")
}
