package transcript

import (
	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/wording"
)

// The kinds of Entry. Every turn opens with KindTurn and closes with KindEnd, also while it runs.
const (
	KindTurn = "turn"
	// KindPrompt is a person's input, or an automated prompt.
	KindPrompt = "prompt"
	// KindContext is what DSH or a plugin sent in the user's name.
	KindContext = "context"
	KindReply   = "reply"
	KindCall    = "call"
	// KindCheckpoint is the summary that a compaction left.
	KindCheckpoint = "checkpoint"
	KindEnd        = "end"
)

// Outline is a whole conversation at a glance.
type Outline struct {
	// Entries is how many there are to page through.
	Entries int       `json:"entries"`
	Turns   []Heading `json:"turns"`
	Queued  []Queued  `json:"queued"`
	// Why says what is wrong with the log, and is null when nothing is.
	Why *wording.Reason `json:"why"`
}

// Queued is a prompt that waits in DSH, which sends it to the model when the conversation next runs.
type Queued struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Automated marks one from a schedule, a webhook, a goal or another agent.
	Automated bool `json:"automated"`
}

// QueuedOf gives the prompts among an inbox's messages.
func QueuedOf(waiting []event.Queued) []Queued {
	prompts := []Queued{}
	for _, queued := range waiting {
		if queued.IsPrompt() {
			prompts = append(prompts, Queued{ID: queued.ID, Text: queued.Text, Automated: queued.Speaker == event.Automated})
		}
	}
	return prompts
}

// Heading is a turn's line in the Outline.
type Heading struct {
	Turn int `json:"turn"`
	// First is the index of its first entry.
	First int `json:"first"`
	// Prompt is the start of its first prompt.
	Prompt  string `json:"prompt"`
	Outcome string `json:"outcome"`
	// Visibility is empty, rewound, withdrawn or compacted.
	Visibility string `json:"fate"`
	Files      int    `json:"files"`
	// Later are the prompts that came while it ran.
	Later []LaterPrompt `json:"later,omitempty"`
}

// LaterPrompt is a line in the Outline below its turn's, with the fields of a Heading.
type LaterPrompt struct {
	First      int    `json:"first"`
	Prompt     string `json:"prompt"`
	Visibility string `json:"fate"`
}

// Entry is one thing to read. All of its texts are untrusted.
type Entry struct {
	Index      int    `json:"index"`
	Kind       string `json:"kind"`
	Turn       int    `json:"turn"`
	Time       int64  `json:"time"`
	Visibility string `json:"fate"`
	// ID is a prompt's message id.
	ID string `json:"id"`
	// Name is a call's tool, or the source of some context or of a prompt that was not typed in DSH.
	Name string `json:"name"`
	// Automated marks a prompt from a schedule, a webhook, a goal or another agent.
	Automated bool `json:"automated"`
	// Summary is one line that stands for what is folded.
	Summary string `json:"summary"`
	// Text is a message, the arguments of a call that Code and Diff do not show, or the error that ended a turn.
	Text      string `json:"text"`
	Reasoning string `json:"reasoning"`
	Result    string `json:"result"`
	// Code is a call's command, program or patch or, if it Writes, a file's content. Diff is the lines that it changes.
	Code   string `json:"code"`
	Writes bool   `json:"writes"`
	Diff   string `json:"diff"`
	// Syntax is the language of both, or the path of their file.
	Syntax string `json:"syntax"`
	// Clipped says that a page holds only a part of the texts, or none. Whole has them all.
	Clipped     bool         `json:"clipped"`
	Attachments []Attachment `json:"attachments"`
	// Outcome is a turn's end kind, or done or failed for a call. It is empty until there is one.
	Outcome string `json:"outcome"`
	// Nested marks a call that another call's code made.
	Nested bool `json:"nested"`
	// Files and Subagents are the whole turn's, and come with its end.
	Files     []File   `json:"files"`
	Subagents []string `json:"subagents"`
}

// Speaker says who sent a prompt that was not typed in DSH, and is empty for one that was.
func (e Entry) Speaker(language string) string {
	switch {
	case e.Automated:
		return wording.New("markdown-automated", "source", e.Name).In(language)
	case e.Name != "":
		return wording.New("markdown-channel", "source", e.Name).In(language)
	}
	return ""
}

// Attachment is an image or a file that a message carries.
type Attachment struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	IsImage bool   `json:"isImage"`
}

// File is one that a turn's tools changed, or its subagents' did.
type File struct {
	Path string `json:"path"`
	// Change is created, changed or deleted.
	Change string `json:"change"`
}
