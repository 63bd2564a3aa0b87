// Package needs finds what a sound log needs outside itself, its agent preset and its attachments, and removes its
// references to what is gone.
package needs

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"
)

const presetSelected = "agent-preset/selected"

// Needs is what one log names. The zero value is ready for the header.
type Needs struct {
	// Preset is the one that DSH resumes it with, or empty for the default.
	Preset string
	// Cited has every attachment of its messages, whether the model still sees them or not.
	Cited map[Attachment]bool
}

// Observe takes the next line. It costs nearly nothing for one that names no need.
func (n *Needs) Observe(kind string, line []byte) {
	switch kind {
	case "session":
		n.Preset = gjson.GetBytes(line, "agentPreset").Str
	case presetSelected:
		n.Preset = gjson.GetBytes(line, "data.agentPreset").Str
	default:
		for _, block := range blocksIn(kind, line) {
			if n.Cited == nil {
				n.Cited = map[Attachment]bool{}
			}
			n.Cited[block.Attachment] = true
		}
	}
}

// block is an image or file in a message.
type block struct {
	Attachment
	// path finds it in its line.
	path string
	// image counts the images before it in its message, as an offload does.
	image     int
	offloaded bool
}

func blocksIn(kind string, line []byte) (blocks []block) {
	if kind != "tool/result" && !strings.HasSuffix(kind, "/message") || !mayCite(line) {
		return nil
	}
	images := 0
	var visit func(content gjson.Result, path string, nested bool)
	visit = func(content gjson.Result, path string, nested bool) {
		for index, part := range content.ForEach {
			at := path + "." + index.String()
			switch kind := part.Get("type").Str; {
			case kind == "tool-result" && !nested:
				visit(part.Get("content"), at+".content", true)
			case kind == "image" || kind == "file":
				if cited, ok := attachmentOf(part.Get("attachment"), kind == "file"); ok {
					blocks = append(blocks, block{cited, at, images, part.Get("offloaded").Bool()})
				}
				if kind == "image" {
					images++
				}
			}
		}
	}
	for _, path := range []string{"data.content", "data.message.content"} {
		if content := gjson.GetBytes(line, path); content.IsArray() {
			visit(content, path, false)
		}
	}
	return blocks
}

// mayCite looks for the key by its rare capital, which is several times as fast as by its first letter.
func mayCite(line []byte) bool {
	for {
		before, after, found := bytes.Cut(line, []byte(`Id"`))
		if !found || bytes.HasSuffix(before, []byte(`"attachment`)) {
			return found
		}
		line = after
	}
}
