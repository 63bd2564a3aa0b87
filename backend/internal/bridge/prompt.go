package bridge

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"dsh-keeper/backend/internal/wording"
)

// The limits of one Prompt.
const (
	MaxAttachments     = 10
	MaxAttachmentBytes = 8 << 20
	MaxPromptBytes     = 1 << 20
	// maxInlinedBytes is for a text file that goes into the message itself, all of which the model has to read.
	maxInlinedBytes = 256 << 10
)

var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// imageRefusals are the plugin's reasons to refuse a message for its images.
var imageRefusals = []wording.Kind{"bridge-prompt-no-images", "bridge-prompt-many-images", "bridge-prompt-large-images", "bridge-attachment-refused"}

// Prompt is a message from the user.
type Prompt struct {
	// ID may be empty. A running DSH takes a prompt with the same ID only once.
	ID          string
	Text        string
	Attachments []Attachment
}

// Attachment is a file. Its content, and not its name, tells whether it is an image.
type Attachment struct {
	Name string `json:"name"`
	Data []byte `json:"data" ts_type:"string"`
}

// part is a piece of a message as DSH's API has it, with a file's bytes in place of its receipt.
type part struct {
	Type      string `json:"type"`
	Text      string `json:"text,omitempty"`
	Name      string `json:"name,omitempty"`
	MediaType string `json:"mediaType,omitempty"`
	Data      []byte `json:"data,omitempty"`
}

// CheckPrompt refuses what Prompt would, and sends nothing to the model.
func (c *Client) CheckPrompt(ctx context.Context, id string, prompt Prompt) error {
	return c.deliver(ctx, "check-prompt", id, prompt)
}

// Prompt queues a message in a conversation that is neither held nor archived, and returns once DSH has accepted it.
func (c *Client) Prompt(ctx context.Context, id string, prompt Prompt) error {
	return c.deliver(ctx, "prompt", id, prompt)
}

func (c *Client) deliver(ctx context.Context, operation, id string, prompt Prompt) error {
	parts, err := prompt.parts(c.Can[CanUpload])
	if err != nil {
		return err
	}
	return c.at.call(ctx, operation, arguments{"id": id, "request": cmp.Or(prompt.ID, rand.Text()), "parts": parts}, nil)
}

// RefuseAttachments gives for each attachment why Prompt would refuse it beside the earlier ones that it takes, or nil.
// Only images are sent to DSH.
func (c *Client) RefuseAttachments(ctx context.Context, id string, attachments []Attachment) ([]*wording.Reason, error) {
	refusals := make([]*wording.Reason, len(attachments))
	var images, taken []Attachment
	var places []int
	for place, attachment := range attachments {
		part, err := attachment.part(c.Can[CanUpload])
		if refusals[place] = wording.Of(err); part.Type == "image" {
			images, places = append(images, attachment), append(places, place)
		}
	}
	if len(images) == 0 || c.CheckPrompt(ctx, id, Prompt{Attachments: images}) == nil {
		return refusals, nil
	}
	for at, image := range images {
		err := c.CheckPrompt(ctx, id, Prompt{Attachments: append(slices.Clip(taken), image)})
		switch why := wording.Of(err); {
		case err == nil:
			taken = append(taken, image)
		case slices.ContainsFunc(imageRefusals, func(kind wording.Kind) bool { return why.Is(kind) }):
			refusals[places[at]] = why
		default:
			// That is about the conversation, and sending says it.
			return refusals, ctx.Err()
		}
	}
	return refusals, nil
}

// CheckLimits refuses what no DSH takes.
func (p Prompt) CheckLimits() error {
	switch {
	case len(p.Attachments) > MaxAttachments:
		return wording.New("bridge-prompt-many", "limit", strconv.Itoa(MaxAttachments))
	case len(p.Text) > MaxPromptBytes:
		return wording.New("bridge-prompt-long", "limit", strconv.Itoa(MaxPromptBytes>>20))
	case strings.TrimSpace(p.Text) == "" && len(p.Attachments) == 0:
		return wording.New("bridge-prompt-empty")
	}
	for _, attachment := range p.Attachments {
		if _, err := attachment.part(true); err != nil {
			return err
		}
	}
	return nil
}

func (p Prompt) parts(uploads bool) (parts []part, err error) {
	if err := p.CheckLimits(); err != nil {
		return nil, err
	}
	if strings.TrimSpace(p.Text) != "" {
		parts = append(parts, part{Type: "text", Text: p.Text})
	}
	for _, attachment := range p.Attachments {
		next, err := attachment.part(uploads)
		if err != nil {
			return nil, err
		}
		parts = append(parts, next)
	}
	return parts, nil
}

func (a Attachment) part(uploads bool) (part, error) {
	switch mediaType := http.DetectContentType(a.Data); {
	case len(a.Data) > MaxAttachmentBytes:
		return part{}, wording.New("bridge-attachment-large", "name", a.Name, "limit", strconv.Itoa(MaxAttachmentBytes>>20))
	case slices.Contains(imageTypes, mediaType):
		return part{Type: "image", Name: a.Name, MediaType: mediaType, Data: a.Data}, nil
	case uploads:
		return part{Type: "file", Name: a.Name, Data: a.Data}, nil
	case len(a.Data) <= maxInlinedBytes && utf8.Valid(a.Data) && !bytes.Contains(a.Data, []byte{0}):
		text := strings.TrimPrefix(string(a.Data), "\ufeff")
		return part{Type: "text", Text: "\n\n<file name=" + strconv.Quote(a.Name) + ">\n" + text + "\n</file>"}, nil
	}
	return part{}, wording.New("bridge-attachment-kind", "name", a.Name, "limit", strconv.Itoa(maxInlinedBytes>>10))
}
