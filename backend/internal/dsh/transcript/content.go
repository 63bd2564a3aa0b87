package transcript

import (
	"cmp"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
)

const excerptBytes = 160

// content is a message's blocks, sorted out.
type content struct {
	text, reasoning string
	attachments     []Attachment
}

// contentOf copies what it gives.
func contentOf(blocks gjson.Result) content {
	found := besideText(blocks)
	found.text = event.Text(blocks, "\n\n")
	return found
}

func besideText(blocks gjson.Result) content {
	var thoughts []string
	found := content{attachments: []Attachment{}}
	for _, block := range blocks.Array() {
		switch kind := block.Get("type").Str; kind {
		case "reasoning":
			thoughts = append(thoughts, event.BlockText(block))
		case "image", "file":
			found.attachments = append(found.attachments, Attachment{
				ID:   strings.Clone(block.Get("attachment.attachmentId").Str),
				Name: strings.Clone(block.Get("attachment.name").Str), IsImage: kind == "image",
			})
		}
	}
	found.reasoning = strings.Join(thoughts, "\n\n")
	return found
}

// fill gives an entry the texts of its line.
func (e *Entry) fill(line []byte) {
	switch e.Kind {
	case KindEnd:
		e.Text = gjson.GetBytes(line, "data.reason.error.message").Str
	case KindCall:
		e.fillCall(event.CallOf(line))
	case KindReply:
		said := contentOf(event.Message(event.Type(line), line).Get("content"))
		e.Text, e.Reasoning, e.Attachments = said.text, said.reasoning, said.attachments
	default:
		input := event.InputOf(event.Type(line), line)
		e.Text, e.Attachments, e.Automated = input.Text(), besideText(input.Content).attachments, input.Speaker == event.Automated
		if e.Kind != KindCheckpoint && input.Producer != event.User && !input.IsLateAnswer() {
			e.Name = excerpt(input.Producer)
		}
	}
}

// clip cuts an entry down to what a page carries. It copies, since a part would keep its whole line in memory.
func (e *Entry) clip(limit int) {
	if e.Kind == KindCall || e.Kind == KindContext || e.Kind == KindCheckpoint {
		e.Text, e.Clipped = "", true
		return
	}
	e.Clipped = len(e.Text) > limit || len(e.Reasoning) > limit
	e.Text, e.Reasoning = strings.Clone(Cut(e.Text, limit)), strings.Clone(Cut(e.Reasoning, limit))
}

// Cut gives the start of a text within a number of bytes, and splits no character.
func Cut(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	for bytes > 0 && !utf8.RuneStart(text[bytes]) {
		bytes--
	}
	return text[:bytes]
}

// Pieces gives a text in parts, so that a long one can be written out without a copy of all of it.
func Pieces(text string) iter.Seq[string] {
	const pieceBytes = 64 << 10
	return func(yield func(string) bool) {
		for text != "" {
			// Nothing but stray bytes of broken characters can be cut anywhere.
			piece := cmp.Or(Cut(text, pieceBytes), text[:min(len(text), pieceBytes)])
			if text = text[len(piece):]; !yield(piece) {
				return
			}
		}
	}
}

// excerpt is the start of a text, on one line.
func excerpt(text string) string {
	text = strings.TrimSpace(text)
	start := strings.Clone(strings.Join(strings.Fields(Cut(text, excerptBytes)), " "))
	if len(text) > excerptBytes {
		return start + "…"
	}
	return start
}
