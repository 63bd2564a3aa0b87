// Package event says what a line of a log means, in formats 0 to 4: who spoke, what counts as activity, which call a
// result answers, what a fork inherited and what input still waits.
//
// Each function takes the line's type beside the line, and does not look at a line of a type that it has no use for.
// Strings are copies. A gjson.Result points into the line, and is good only for as long as the line is.
package event

import (
	"bytes"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Header is the type of a log's first line.
const Header = "session"

// Type gives a line's type.
func Type(line []byte) string { return text(get(line, "type")) }

// IsPacked says that a line of this type stands for several events, numbered from its seq0.
func IsPacked(eventType string) bool {
	return eventType == "text-chunks" || eventType == "reasoning-chunks" || eventType == "tool-call-chunks"
}

// Numbering gives a line's first seq and how many events it stands for.
func Numbering(eventType string, line []byte) (seq gjson.Result, count int) {
	switch {
	case !IsPacked(eventType):
		return get(line, "seq"), 1
	case eventType == "tool-call-chunks":
		return get(line, "seq0"), int(get(line, "data.args.#").Int())
	}
	return get(line, "seq0"), int(get(line, "data.texts.#").Int())
}

// Time gives the time of a line's first event, in milliseconds.
func Time(eventType string, line []byte) int64 {
	if IsPacked(eventType) {
		return get(line, "time0").Int()
	}
	return get(line, "time").Int()
}

// Message gives a line's message. A user's is the event's data itself, as was every message in the earliest logs.
func Message(eventType string, line []byte) gjson.Result {
	if eventType != "user/message" {
		if message := get(line, "data.message"); message.IsObject() {
			return message
		}
	}
	return get(line, "data")
}

// Text joins the text blocks of a content array.
func Text(content gjson.Result, separator string) string {
	var texts []string
	for _, block := range content.ForEach {
		if block.Get("type").Str == "text" {
			// A block that brings its own separator gets no second one.
			text := BlockText(block)
			if len(texts) > 0 {
				text = strings.TrimPrefix(text, separator)
			}
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

// BlockText gives a copy of a block's text. Of a long one it makes only that copy, where gjson would make three.
func BlockText(block gjson.Result) string {
	const longBytes = 1 << 20
	if len(block.Raw) < longBytes || !block.IsObject() {
		return text(block.Get("text"))
	}
	// A decoder reads a bytes.Buffer in place.
	members := jsontext.NewDecoder(bytes.NewBuffer(unsafe.Slice(unsafe.StringData(block.Raw), len(block.Raw))),
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	_, err := members.ReadToken()
	for err == nil && members.PeekKind() == '"' {
		key, _ := members.ReadToken()
		wanted := key.Kind() == '"' && key.String() == "text"
		var raw jsontext.Value
		if raw, err = members.ReadValue(); wanted && raw.Kind() == '"' {
			unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
			return unsafe.String(unsafe.SliceData(unquoted), len(unquoted))
		}
	}
	return text(block.Get("text"))
}

// get does not copy what it finds, as gjson.GetBytes would: one result can be most of a log.
func get(line []byte, path string) gjson.Result {
	return gjson.Get(unsafe.String(unsafe.SliceData(line), len(line)), path)
}

func text(value gjson.Result) string { return strings.Clone(value.Str) }
