package transcript

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-keeper/backend/internal/dsh/markdown"
	"dsh-keeper/backend/internal/dsh/secrets"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/wording"
)

// Document says how to head a conversation that is written out.
type Document struct {
	Title, Language string
	Tags            []string
	Note            string
	// IsSubagent says that its prompts came from another agent.
	IsSubagent bool
	// Masker is nil for a document that keeps its secrets.
	Masker *secrets.Masker
}

// WriteMarkdown writes the messages, a line for each call, and each turn's files. Reasoning, tool output and injected
// context stay out.
func (t *Transcript) WriteMarkdown(ctx context.Context, out io.Writer, document Document) error {
	page := markdownWriter{Document: document, out: bufio.NewWriter(out)}
	_, _ = page.out.WriteString("# " + literal(document.Masker.MaskCut(Printable(document.Title))) + "\n")
	page.writeLabels()
	if why := t.Outline().Why; why != nil {
		page.block("> " + literal(why.In(document.Language)))
	}
	err := t.Walk(ctx, []string{KindTurn, KindPrompt, KindReply, KindCall, KindEnd}, page.write)
	return cmp.Or(err, page.out.Flush())
}

type markdownWriter struct {
	Document
	// out keeps its first error, which Flush gives.
	out    *bufio.Writer
	inList bool
	// speaker heads the messages since the last such heading.
	speaker string
}

func (w *markdownWriter) say(code string, values ...string) string {
	return wording.New(code, values...).In(w.Language)
}

func (w *markdownWriter) block(text string) {
	_, _ = w.out.WriteString("\n" + text + "\n")
	w.inList = false
}

func (w *markdownWriter) item(text string) {
	if !w.inList {
		_ = w.out.WriteByte('\n')
	}
	_, _ = w.out.WriteString("- " + strings.TrimSpace(text) + "\n")
	w.inList = true
}

func (w *markdownWriter) writeLabels() {
	if len(w.Tags) > 0 {
		w.block(literal(w.say("markdown-tags", "tags", w.Masker.Mask(Printable(strings.Join(w.Tags, ", "))))))
	}
	if w.Note != "" {
		w.block(w.say("markdown-note"))
		w.block(Quote(verbatim(w.Masker.Mask(Printable(w.Note)))))
	}
}

func (w *markdownWriter) withVisibility(label string, entry Entry) string {
	if surface.Visibility(entry.Visibility).Undone() {
		return "~~" + label + "~~ (" + w.say("markdown-"+entry.Visibility) + ")"
	}
	return label
}

func (w *markdownWriter) speak(name string, entry Entry) {
	if speaker := w.withVisibility(name, entry); speaker != w.speaker {
		w.speaker = speaker
		w.block("### " + speaker)
	}
}

func (w *markdownWriter) write(entry Entry) error {
	entry.mask(w.Masker)
	switch entry.Kind {
	case KindTurn:
		heading := "## " + w.withVisibility(w.say("markdown-turn", "turn", strconv.Itoa(entry.Turn)), entry)
		if entry.Time > 0 {
			heading += " · " + time.UnixMilli(entry.Time).Format("2006-01-02 15:04")
		}
		w.speaker = ""
		w.block(heading)
	case KindPrompt:
		if w.IsSubagent {
			w.speak(w.say("markdown-task"), entry)
		} else {
			w.speak(cmp.Or(Entry{Name: literal(entry.Name), Automated: entry.Automated}.Speaker(w.Language), w.say("markdown-you")), entry)
		}
		if len(entry.Text) > longMessageBytes {
			w.writeLong("> ", entry.Text)
		} else {
			w.block(Quote(verbatim(entry.Text)))
		}
	case KindReply:
		if entry.Text != "" {
			w.speak(w.say("markdown-reply"), entry)
			w.writeReply(entry.Text)
		}
	case KindCall:
		w.speak(w.say("markdown-reply"), entry)
		line := "**" + literal(entry.Name) + "** " + literal(entry.Summary)
		if entry.Outcome == "failed" {
			line += " (" + w.say("markdown-failed") + ")"
		}
		w.item(line)
	case KindEnd:
		w.writeEnd(entry)
	}
	for _, attachment := range entry.Attachments {
		w.item(literal(w.say("markdown-attached", "name", cmp.Or(attachment.Name, attachment.ID))))
	}
	return nil
}

// longMessageBytes is the size past which a message becomes a code block, which needs no copy of it.
const longMessageBytes = 1 << 20

func (w *markdownWriter) writeLong(prefix, text string) {
	fence := fenceFor(text, 3)
	w.block(prefix + fence)
	writePrefixed(w.out, prefix, w.Masker.Parts(strings.Trim(text, "\n"))...)
	writePrefixed(w.out, prefix, fence)
}

// writeReply sets a reply apart as a whole if one of its headings names a speaker.
func (w *markdownWriter) writeReply(text string) {
	if len(text) > longMessageBytes {
		w.writeLong("", text)
		return
	}
	page, headings := rewrite(text)
	if slices.ContainsFunc(headings, namesSpeaker) {
		page = Quote(page)
	}
	w.block(page)
}

func namesSpeaker(heading string) bool {
	name := strings.TrimFunc(markdown.Plain(heading), func(r rune) bool { return !isOfWord(r) })
	for _, code := range []string{"markdown-you", "markdown-reply"} {
		for _, language := range wording.Languages {
			if strings.EqualFold(name, wording.New(code).In(language)) {
				return true
			}
		}
	}
	return false
}

func (w *markdownWriter) writeEnd(entry Entry) {
	if entry.Outcome != "" && entry.Outcome != "completed" {
		w.block(literal(w.say("markdown-ended", "outcome", entry.Outcome) + " " + entry.Text))
	}
	if len(entry.Files) > 0 {
		w.block("### " + w.say("markdown-files"))
	}
	for _, file := range entry.Files {
		w.item(literal(file.Path))
	}
}
