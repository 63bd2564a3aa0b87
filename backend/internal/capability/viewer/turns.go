package viewer

import (
	"context"
	"strings"

	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/jsonx"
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

// Turns visits each turn in order, and holds only one at a time.
func (r *Reading) Turns(ctx context.Context, visit func(Turn) error) error {
	var startedAt int64
	var replies []string
	prompts := []Prompt{}
	kinds := []string{transcript.KindTurn, transcript.KindPrompt, transcript.KindReply, transcript.KindEnd}
	return r.Walk(ctx, kinds, func(entry transcript.Entry) error {
		undone := surface.Visibility(entry.Visibility).Undone()
		switch entry.Kind {
		case transcript.KindTurn:
			startedAt = entry.Time
		case transcript.KindPrompt:
			prompts = append(prompts, Prompt{
				ID: entry.ID, Text: entry.Text, Source: jsonx.OrNull(entry.Name), Automated: entry.Automated, Rewound: undone, Attachments: entry.Attachments,
			})
		case transcript.KindReply:
			if entry.Text != "" {
				replies = append(replies, entry.Text)
			}
		default:
			turn := Turn{
				Turn: entry.Turn, Outcome: jsonx.OrNull(entry.Outcome), Rewound: undone, Prompts: prompts,
				Reply: jsonx.OrNull(strings.Join(replies, "\n\n")), Files: entry.Files, Subagents: entry.Subagents,
				StartedAt: jsonx.OrNull(startedAt), Error: jsonx.OrNull(entry.Text),
			}
			prompts, replies = []Prompt{}, nil
			return visit(turn)
		}
		return nil
	})
}
