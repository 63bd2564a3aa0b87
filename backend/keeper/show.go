package keeper

import (
	"context"
	"strings"

	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/dsh/transcript"
)

// Turn is one turn of a conversation, as `show` prints it.
type Turn struct {
	Turn int `json:"turn"`
	// Outcome is its end kind, and null while it is open.
	Outcome *string `json:"outcome"`
	// Rewound is also true for a turn that was withdrawn.
	Rewound bool     `json:"rewound"`
	Prompts []Prompt `json:"prompts"`
	// Reply is all that the model said in it.
	Reply *string `json:"reply"`
	// Files are those that its tools changed, or its subagents' did.
	Files     []transcript.File `json:"files"`
	Subagents []string          `json:"subagents"`
	StartedAt *int64            `json:"startedAt"`
	Error     *string           `json:"error"`
}

// Prompt is a person's input, or an automated prompt.
type Prompt struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Source is the chat channel or whatever else sent it, and null for what was typed in DSH.
	Source    *string `json:"source"`
	Automated bool    `json:"automated"`
	// Rewound differs from its turn's when the turn was undone from its middle on.
	Rewound     bool                    `json:"rewound"`
	Attachments []transcript.Attachment `json:"attachments"`
}

// Conversation is its row, with any problem that only reading it whole has found.
func (r *Reading) Conversation(ctx context.Context) (Conversation, error) {
	current, err := r.service.CurrentState(ctx)
	if err != nil {
		return Conversation{}, err
	}
	queue, _ := r.service.StoredQueue()
	found := row(current, queue, r.conversation)
	if found.Why == nil {
		found.Why = r.Outline().Why
		found.Problem = found.Why.Sentence()
	}
	return found, nil
}

// Turns visits each turn in order, and holds only one at a time.
func (r *Reading) Turns(ctx context.Context, visit func(Turn) error) error {
	var startedAt int64
	var replies []string
	prompts := []Prompt{}
	kinds := []string{transcript.KindTurn, transcript.KindPrompt, transcript.KindReply, transcript.KindEnd}
	return r.Walk(ctx, kinds, func(entry Entry) error {
		undone := surface.Fate(entry.Fate).Undone()
		switch entry.Kind {
		case transcript.KindTurn:
			startedAt = entry.Time
		case transcript.KindPrompt:
			prompts = append(prompts, Prompt{
				ID: entry.ID, Text: entry.Text, Source: orNull(entry.Name), Automated: entry.Automated, Rewound: undone, Attachments: entry.Attachments,
			})
		case transcript.KindReply:
			if entry.Text != "" {
				replies = append(replies, entry.Text)
			}
		default:
			turn := Turn{
				Turn: entry.Turn, Outcome: orNull(entry.Outcome), Rewound: undone, Prompts: prompts,
				Reply: orNull(strings.Join(replies, "\n\n")), Files: entry.Files, Subagents: entry.Subagents,
				StartedAt: orNull(startedAt), Error: orNull(entry.Text),
			}
			prompts, replies = []Prompt{}, nil
			return visit(turn)
		}
		return nil
	})
}

// Printable makes a conversation's text safe for a terminal, and keeps its lines.
func Printable(text string) string { return transcript.Printable(text) }
