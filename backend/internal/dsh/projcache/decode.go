package projcache

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// tolerant accepts what JavaScript writes, such as half an emoji at the end of a cut excerpt.
var tolerant = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

// members reads the next value and gives its size. If that is an object, visit must read the value of each name.
func members(decoder *jsontext.Decoder, visit func(name []byte) error) (size int64, err error) {
	if decoder.PeekKind() != '{' {
		value, err := decoder.ReadValue()
		return int64(len(value)), err
	}
	_, err = decoder.ReadToken()
	start := decoder.InputOffset() - 1
	for err == nil && decoder.PeekKind() != '}' {
		var name jsontext.Value
		if name, err = decoder.ReadValue(); err == nil {
			err = visit(unquoted(name))
		}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return decoder.InputOffset() - start, err
}

func unquoted(name []byte) []byte {
	if bytes.IndexByte(name, '\\') >= 0 {
		return []byte(gjson.ParseBytes(name).Str)
	}
	return name[1 : len(name)-1]
}

func withValue(decoder *jsontext.Decoder, use func(gjson.Result)) error {
	value, err := decoder.ReadValue()
	if err == nil {
		use(gjson.ParseBytes(value))
	}
	return err
}

// skip is quicker than SkipValue, which goes token by token.
func skip(decoder *jsontext.Decoder) error {
	_, err := decoder.ReadValue()
	return err
}

func atEnd(decoder *jsontext.Decoder) bool {
	_, err := decoder.ReadToken()
	return errors.Is(err, io.EOF)
}
