// Package viewer opens conversations for reading, and writes them as Markdown or turn by turn.
package viewer

import (
	"bytes"
	"context"
	"io"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

const (
	maxCopiedBytes   = 16 << 20
	maxFileNameBytes = 90
)

var notInFileName = lazy.Regexp(`[^\pL\pN]+`)

// Service reads the conversations of one home.
type Service struct {
	*change.Engine
	transcripts transcript.Cache
}

// Reading is a conversation that is open, as it was when it was asked for.
type Reading struct {
	*transcript.Transcript
	Conversation *catalog.Conversation
}

// Read opens any conversation, also by its bin entry's id, or catches up with one that is open. Progress counts bytes, and may be nil.
func (s *Service) Read(ctx context.Context, id string, progress change.Progress) (*Reading, error) {
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	c := view.Find(id)
	if c == nil {
		c = s.Catalog.InBin(id)
	}
	if c == nil {
		return nil, wording.New("not-found", "id", id)
	}
	if c.Log == "" && c.Problem != nil {
		return nil, c.Problem.Why
	}
	source := transcript.Source{Log: c.Log}
	for _, member := range c.Family()[1:] {
		source.Subagents = append(source.Subagents, transcript.Subagent{
			ID: member.ID, Log: member.Log, CreatedAt: member.Header.CreatedAt, Direct: member.Header.Parent == id,
		})
	}
	opened, err := s.transcripts.Open(ctx, id, source, func(done, total int64) { progress.Report(int(done), int(total)) })
	if err == nil {
		opened.SetLabels(append(c.Labels.Texts(), c.Title))
	}
	return &Reading{Transcript: opened, Conversation: c}, err
}

// EndReading frees what Read keeps of a conversation, and stops a Read that is under way.
func (s *Service) EndReading(id string) { s.transcripts.Close(id) }

// Style says how to write Markdown.
type Style struct {
	// Language is the headings'.
	Language string
	// Unmasked keeps keys, tokens and passwords.
	Unmasked bool
}

// WriteMarkdown writes the conversation, and says how many different secrets it has masked.
func (r *Reading) WriteMarkdown(ctx context.Context, out io.Writer, style Style) (masked int, err error) {
	document := transcript.Document{Title: r.Conversation.Label(), Language: style.Language, IsSubagent: r.Conversation.IsSubagent()}
	document.Tags, document.Note = r.Conversation.Labels.Tags, r.Conversation.Labels.Note
	if !style.Unmasked {
		if document.Masker, err = r.Masker(ctx); err != nil {
			return 0, err
		}
	}
	err = r.Transcript.WriteMarkdown(ctx, out, document)
	return document.Masker.Count(), err
}

// Markdown gives the conversation for the clipboard.
func (r *Reading) Markdown(ctx context.Context, style Style) (markdown string, masked int, err error) {
	var text clipboardText
	masked, err = r.WriteMarkdown(ctx, &text, style)
	return text.bytes.String(), masked, err
}

type clipboardText struct{ bytes bytes.Buffer }

func (c *clipboardText) Write(text []byte) (int, error) {
	if c.bytes.Len()+len(text) > maxCopiedBytes {
		return 0, wording.New("viewer-too-long-to-copy", "limit", "16 MiB")
	}
	return c.bytes.Write(text)
}

// SaveMarkdown writes the conversation to a file.
func (r *Reading) SaveMarkdown(ctx context.Context, writer fsx.Writer, path string, style Style) (masked int, err error) {
	err = writer.WriteStream(path, func(out io.Writer) (err error) {
		masked, err = r.WriteMarkdown(ctx, out, style)
		return err
	})
	return masked, err
}

// FileName suggests a Markdown file's name, which never has a secret in it. It starts with a word of ours, so that no title
// makes it one that Windows reserves.
func (r *Reading) FileName(ctx context.Context, word string) (string, error) {
	masker, err := r.Masker(ctx)
	if err != nil {
		return "", err
	}
	name := notInFileName().ReplaceAllString(word+" "+masker.MaskCut(transcript.Printable(r.Conversation.Label())), "-")
	return strings.Trim(transcript.Cut(name, maxFileNameBytes), "-") + ".md", nil
}
