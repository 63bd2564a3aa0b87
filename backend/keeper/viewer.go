package keeper

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	maxCopiedBytes   = 16 << 20
	maxFileNameBytes = 90
)

var notInFileName = regexp.MustCompile(`[^\pL\pN]+`)

type (
	// Outline is a whole conversation at a glance.
	Outline = transcript.Outline
	// Entry is one thing to read in a conversation.
	Entry = transcript.Entry
	// Queued is a message that waits in DSH.
	Queued = transcript.Queued
)

// Reading is a conversation that is open, as it was when it was asked for.
type Reading struct {
	*transcript.Transcript
	service      *Service
	conversation *catalog.Conversation
}

// Read opens any conversation, also by its bin entry's id, or catches up with one that is open. Progress counts bytes, and may be nil.
func (s *Service) Read(ctx context.Context, id string, progress Progress) (*Reading, error) {
	view, err := s.catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	c := view.Find(id)
	if c == nil {
		c = s.inBin(id)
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
	opened, err := s.transcripts.Open(ctx, id, source, func(done, total int64) {
		if progress != nil {
			progress(int(done), int(total))
		}
	})
	return &Reading{Transcript: opened, service: s, conversation: c}, err
}

// inBin gives the conversation in the bin entry with this id, or nil. One that was set aside can be read only there.
func (s *Service) inBin(id string) *catalog.Conversation {
	entries, _ := s.catalog.Bin()
	for _, entry := range entries {
		if entry.Entry != id || len(entry.Parts) == 0 || fsx.Confine(entry.Dir, entry.Path(entry.Parts[0])) != nil {
			continue
		}
		part := entry.Parts[0]
		if folder := catalog.Inspect(s.home, entry.Path(part), s.home.Join(part.Origin)); folder.Log != "" {
			return &catalog.Conversation{Folder: folder, ID: entry.ID, Title: entry.Title, Problem: folder.Fault}
		}
	}
	return nil
}

// EndReading frees what Read keeps of a conversation, and stops a Read that is under way.
func (s *Service) EndReading(id string) { s.transcripts.Close(id) }

// AttachedImage gives an image that a message carries, as a data URL.
func (s *Service) AttachedImage(id string) (string, error) { return transcript.Image(s.home, id) }

// WriteMarkdown writes the conversation, with headings in a language.
func (r *Reading) WriteMarkdown(ctx context.Context, out io.Writer, language string) error {
	document := transcript.Document{Title: r.conversation.Label(), Language: language, IsSubagent: r.conversation.IsSubagent()}
	return r.Transcript.WriteMarkdown(ctx, out, document)
}

// Markdown gives the conversation for the clipboard.
func (r *Reading) Markdown(ctx context.Context, language string) (string, error) {
	var text clipboardText
	err := r.WriteMarkdown(ctx, &text, language)
	return text.bytes.String(), err
}

type clipboardText struct{ bytes bytes.Buffer }

func (c *clipboardText) Write(text []byte) (int, error) {
	if c.bytes.Len()+len(text) > maxCopiedBytes {
		return 0, wording.New("viewer-too-long-to-copy", "limit", "16 MiB")
	}
	return c.bytes.Write(text)
}

// SaveMarkdown writes the conversation to a file.
func (r *Reading) SaveMarkdown(ctx context.Context, path, language string) error {
	return fsx.WriteStream(path, func(out io.Writer) error { return r.WriteMarkdown(ctx, out, language) })
}

// FileName suggests a Markdown file's name. It starts with a word of ours, so that no title makes it one that Windows reserves.
func (r *Reading) FileName(word string) string {
	name := notInFileName.ReplaceAllString(word+" "+r.conversation.Label(), "-")
	return strings.Trim(transcript.Cut(name, maxFileNameBytes), "-") + ".md"
}
