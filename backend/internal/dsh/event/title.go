package event

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/lazy"
)

const (
	// TitleType is that of the event which names a conversation. The last one counts.
	TitleType = "session/title"
	// MaxTitleBytes is where DSH cuts a title.
	MaxTitleBytes = 80
)

// Title is what a title event says.
type Title struct {
	Text string
	Seq  int
	// Pinned says that the user gave it, so that DSH makes no more titles of its own.
	Pinned bool
}

// IsTitle says that a line of this type names a conversation. A fork of DSH 0.2 has a second type for titles of its own.
func IsTitle(eventType string) bool {
	return eventType == TitleType || eventType == "session/title-from-input"
}

// TitleIn reads such a line.
func TitleIn(line []byte) Title {
	found := gjson.GetManyBytes(line, "data.title", "seq", "data.source.kind")
	return Title{Text: found[0].Str, Seq: int(found[1].Int()), Pinned: found[2].Str == "user"}
}

// unseen has, in DSH's order, what it takes out of a title: three kinds of terminal escape, then control and invisible characters.
var unseen = []func() *regexp.Regexp{
	lazy.Regexp(`(?s)(\x1b\]|\x{9d}).*?(\x07|\x1b\\|$)`),
	lazy.Regexp(`(\x1b\[|\x{9b})[0-?]*[ -/]*[@-~]`),
	lazy.Regexp(`\x1b[@-_]`),
	lazy.Regexp(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x{9f}\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2060}-\x{2064}\x{2066}-\x{206f}\x{feff}]`),
}

// CleanTitle makes one line of visible text, as DSH does.
func CleanTitle(text string) string {
	for _, pattern := range unseen {
		text = pattern().ReplaceAllString(text, "")
	}
	return strings.Join(strings.Fields(text), " ")
}

// CutTitle gives as much of a clean title as DSH keeps.
func CutTitle(title string) string {
	return strings.TrimSpace(strings.ToValidUTF8(title[:min(len(title), MaxTitleBytes)], ""))
}
