// Package handover sums a conversation up for a fresh one, and starts that.
package handover

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

// A brief must leave most of the new conversation's context free, however long the old one was.
const (
	maxTitleBytes = 80

	firstRequirements, middleRequirements, lastRequirements = 10, 10, 20
	// The first request sets the task, and the last is the one to go on with.
	endRequirementBytes, requirementBytes = 8000, 1200

	recentTurns, replyBytes = 3, 2000
	maxListed, itemBytes    = 60, 400

	// Three briefs of the greatest length fit, so only a long chain of them loses its middle.
	earlierBytes = 200_000
)

// Brief is what a fresh conversation is told.
type Brief struct {
	// Title is the new conversation's.
	Title string `json:"title"`
	// Turns counts those that were not rewound or withdrawn.
	Turns int    `json:"turns"`
	Text  string `json:"brief"`
	// Secrets counts the keys, tokens and passwords in it. They are not masked, because the new conversation may need them.
	Secrets int `json:"secrets"`
}

// message is a prompt or a reply, with its turn.
type message struct {
	turn int
	text string
	// speaker is empty for what was typed in DSH, and for a reply.
	speaker string
}

// history is what counts of the turns.
type history struct {
	language string
	// repeated has the automated prompts so far. A goal or a schedule sends the same one again and again.
	repeated     map[[sha256.Size]byte]bool
	turns        int
	requirements []message
	// progress has the last reply of each recent turn.
	progress []message
	finished bool
	earlier  earlier
}

// Write makes the brief of a conversation with this title, which may be empty. Unchanged gives the keys of those of some
// files that are again as they were before the conversation.
func Write(ctx context.Context, conversation *transcript.Transcript, title, language string, unchanged func(paths []string) map[string]bool) (Brief, error) {
	past := history{language: language, repeated: map[[sha256.Size]byte]bool{}}
	kinds := []string{transcript.KindPrompt, transcript.KindReply, transcript.KindEnd}
	if err := conversation.Walk(ctx, kinds, past.add); err != nil {
		return Brief{}, err
	}
	standing, err := conversation.WorkState(ctx)
	if err != nil {
		return Brief{}, err
	}
	standing.Files = stillChanged(standing.Files, unchanged)
	past.earlier.fillIn(&standing)
	asked := shorten(past.earlier.asked(), earlierBytes)
	said := slices.Concat(past.requirements, past.progress)
	if asked != "" {
		said = slices.Insert(said, 0, message{text: cmp.Or(past.earlier.title, asked)})
	}
	if len(said) == 0 {
		return Brief{}, wording.New("handover-nothing")
	}
	title = line(cmp.Or(title, said[0].text), maxTitleBytes)

	page := writer{language: language}
	page.paragraph("# " + page.say("brief-heading", "title", title))
	page.paragraph(page.say("brief-intro", "turns", strconv.Itoa(past.turns)))
	if asked != "" {
		page.section("brief-earlier", []string{asked}, "")
	}
	page.section("brief-requirements", page.requirements(past.requirements), "\n\n")
	page.section("brief-todos", page.tasks(standing.Todos), "\n")
	page.section("brief-tasks", page.tasks(standing.Team), "\n")
	progress := page.messages(past.progress)
	if len(progress) == 0 {
		progress = past.earlier.progress
	}
	page.section("brief-progress", progress, "\n\n")
	page.section("markdown-files", page.files(standing.Files), "\n")
	page.section("brief-resume", []string{page.resume(standing, past.finished)}, "")
	brief := Brief{Title: newTitle(title, language), Turns: past.turns, Text: page.String()}
	brief.Secrets, err = CountSecrets(ctx, conversation, brief.Text)
	return brief, err
}

// stillChanged asks about the newest files, in growing batches, until it has enough to list. Each answer reads the log and
// holds those files' histories, so the older ones, which are only counted, are taken as the log has them.
func stillChanged(files []transcript.File, unchanged func(paths []string) map[string]bool) []transcript.File {
	var changed []transcript.File
	for batch := 2 * maxListed; len(files) > 0 && len(changed) < maxListed; batch *= 2 {
		first := max(0, len(files)-batch)
		asFound := unchanged(jsonx.List(files[first:], func(file transcript.File) string { return file.Path }))
		left := slices.DeleteFunc(files[first:], func(file transcript.File) bool { return asFound[filecalls.Key(file.Path)] })
		files, changed = files[:first], slices.Concat(left, changed)
	}
	return slices.Concat(files, changed)
}

// CountSecrets says how many different ones a conversation's brief holds.
func CountSecrets(ctx context.Context, conversation *transcript.Transcript, brief string) (int, error) {
	masker, err := conversation.Masker(ctx)
	masker.Mask(brief)
	return masker.Count(), err
}

func (h *history) add(entry transcript.Entry) error {
	if surface.Visibility(entry.Visibility).Undone() {
		return nil
	}
	switch entry.Kind {
	case transcript.KindPrompt:
		if entry.Automated {
			sum := sha256.Sum256([]byte(entry.Text))
			if h.repeated[sum] {
				return nil
			}
			h.repeated[sum] = true
		}
		if entry.Name == "" && h.earlier.read(entry.Text) {
			if entry.Text = ""; len(entry.Attachments) == 0 {
				return nil
			}
		}
		// Joining copies, so most of what the cut below would drop goes first.
		lines := []string{shorten(entry.Text, 4*endRequirementBytes)}
		for _, attachment := range entry.Attachments {
			lines = append(lines, "["+cmp.Or(attachment.Name, attachment.ID)+"]")
		}
		if last := len(h.requirements) - 1; last > 0 {
			h.requirements[last].text = shorten(h.requirements[last].text, requirementBytes)
		}
		h.requirements = append(h.requirements, message{entry.Turn, shorten(strings.Join(lines, "\n"), endRequirementBytes), entry.Speaker(h.language)})
	case transcript.KindReply:
		if strings.TrimSpace(entry.Text) != "" {
			h.progress = slices.DeleteFunc(h.progress, func(earlier message) bool { return earlier.turn == entry.Turn })
			h.progress = append(h.progress[max(0, len(h.progress)+1-recentTurns):], message{turn: entry.Turn, text: shorten(entry.Text, replyBytes)})
		}
	case transcript.KindEnd:
		h.turns++
		h.finished = entry.Outcome == "completed"
	}
	return nil
}

// newTitle fits what DSH keeps of a title. Handing over again does not stack the prefix.
func newTitle(title, language string) string {
	for _, earlier := range wording.Languages {
		title = strings.TrimPrefix(title, wording.New("handover-title").In(earlier))
	}
	return strings.TrimSpace(transcript.Cut(wording.New("handover-title", "title", title).In(language), maxTitleBytes))
}

// shorten keeps a long text's start and its end, where a request that follows pasted material stands.
func shorten(text string, bytes int) string {
	const gap = " […] "
	if len(text) <= bytes {
		return strings.Clone(text)
	}
	start := transcript.Cut(text, bytes*2/3)
	return start + gap + strings.ToValidUTF8(text[len(text)-(bytes-len(start)-len(gap)):], "")
}

func line(text string, bytes int) string {
	return transcript.Cut(strings.Join(strings.Fields(transcript.Printable(text)), " "), bytes)
}
