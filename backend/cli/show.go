package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/sheet"
	"dsh-keeper/backend/internal/wording"
)

// reading makes a command that reads the one conversation that its argument names.
func (in *invocation) reading(use, short string, work func(context.Context, *viewer.Reading) error) *cobra.Command {
	return in.command(use, short, cobra.ExactArgs(1), func(ctx context.Context, typed []string) error {
		id, err := in.service.Conversations.ResolveReadable(ctx, typed[0])
		if err != nil {
			return err
		}
		reading, err := in.service.Viewer.Read(ctx, id, in.progress("Reading"))
		if err != nil {
			return err
		}
		return work(ctx, reading)
	})
}

func (in *invocation) show() *cobra.Command {
	var markdown bool
	command := in.reading("show ID", "Print a conversation turn by turn, also one in Keeper's bin", func(ctx context.Context, reading *viewer.Reading) error {
		conversation, err := in.service.Conversations.Row(ctx, reading.Conversation, reading.Outline().Why)
		if err != nil {
			return err
		}
		if conversation.Problem != nil {
			in.tell("warning: %s", *conversation.Problem)
		}
		if markdown {
			return reading.WriteMarkdown(ctx, in.stdout, wording.English)
		}
		out, write := bufio.NewWriter(in.stdout), writeTurns
		if in.json {
			out, write = bufio.NewWriter(in.jsonOutput()), writeTurnsAsJSON
		}
		return cmp.Or(write(ctx, out, reading, conversation), out.Flush())
	})
	command.Flags().BoolVar(&markdown, "markdown", false, "print it as Markdown, with a line for each tool call")
	return command
}

// writeTurnsAsJSON writes the object in pieces, because a conversation may be larger than memory should be.
func writeTurnsAsJSON(ctx context.Context, out *bufio.Writer, reading *viewer.Reading, conversation conversations.Conversation) error {
	if err := writeJSON(out, `{"conversation":`, conversation); err != nil {
		return err
	}
	_, _ = out.WriteString(`,"turns":[`)
	separator := ""
	err := reading.Turns(ctx, func(turn viewer.Turn) error {
		defer func() { separator = "," }()
		texts := []*string{}
		for i := range turn.Prompts {
			texts = append(texts, &turn.Prompts[i].Text)
		}
		return writeJSON(out, separator, &turn, append(texts, turn.Reply)...)
	})
	if err != nil {
		return err
	}
	queued, texts := reading.Outline().Queued, []*string{}
	for i := range queued {
		texts = append(texts, &queued[i].Text)
	}
	err = writeJSON(out, `],"queued":`, queued, texts...)
	_, _ = out.WriteString("}\n")
	return err
}

// writeJSON takes these texts out of a value, in the order of its fields, and encodes them piece by piece in their
// places. The encoder would hold several copies of a long one.
func writeJSON(out *bufio.Writer, before string, value any, texts ...*string) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	placeholder, taken := rand.Text(), []string{}
	for _, text := range texts {
		if text != nil {
			taken, *text = append(taken, *text), placeholder
		}
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	around := strings.Split(before+strings.TrimSuffix(buffer.String(), "\n"), placeholder)
	for i, text := range taken {
		_, _ = out.WriteString(around[i])
		for piece := range transcript.Pieces(text) {
			buffer.Reset()
			if err := encoder.Encode(piece); err != nil {
				return err
			}
			_, _ = out.Write(buffer.Bytes()[len(`"`) : buffer.Len()-len("\"\n")])
		}
	}
	_, err := out.WriteString(around[len(taken)])
	return err
}

func writeTurns(ctx context.Context, out *bufio.Writer, reading *viewer.Reading, conversation conversations.Conversation) error {
	_, _ = fmt.Fprintln(out, sheet.OneLine(text(conversation.Title)+"  "+conversation.ID))
	section := func(heading string, text *string) {
		if text != nil {
			_, _ = fmt.Fprintln(out, heading)
			transcript.WriteIndented(out, "    ", *text)
		}
	}
	if len(conversation.Tags) > 0 {
		_, _ = fmt.Fprintln(out, sheet.OneLine("  Tags: "+strings.Join(conversation.Tags, ", ")))
	}
	section("  Note:", conversation.Note)
	err := reading.Turns(ctx, func(turn viewer.Turn) error {
		state := cmp.Or(jsonx.OrZero(turn.Outcome), "open")
		// The writer keeps its first error, so a closed pipe ends the reading at the next turn.
		_, err := fmt.Fprintln(out, "\n"+sheet.OneLine(fmt.Sprintf("Turn %d  %s  %s", turn.Turn, date(turn.StartedAt), state))+ifRewound(turn.Rewound))
		for _, prompt := range turn.Prompts {
			name := prompt.ID
			if prompt.Source != nil {
				name = strings.TrimSpace(name + " from " + *prompt.Source)
			}
			section("  Message "+sheet.OneLine(name)+ifRewound(prompt.Rewound)+":", &prompt.Text)
		}
		section("  Reply:", turn.Reply)
		section("  Error:", turn.Error)
		for _, file := range turn.Files {
			_, _ = fmt.Fprintln(out, "  File "+file.Change+": "+sheet.OneLine(file.Path))
		}
		for _, id := range turn.Subagents {
			_, _ = fmt.Fprintln(out, "  Subagent: "+sheet.OneLine(id))
		}
		return err
	})
	for _, queued := range reading.Outline().Queued {
		section("\nQueued in DSH, not yet sent:", &queued.Text)
	}
	return err
}

func ifRewound(rewound bool) string {
	if rewound {
		return " (rewound)"
	}
	return ""
}
