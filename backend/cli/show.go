package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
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
func writeTurnsAsJSON(ctx context.Context, out io.Writer, reading *viewer.Reading, conversation conversations.Conversation) error {
	var piece strings.Builder
	encoder := json.NewEncoder(&piece)
	encoder.SetEscapeHTML(false)
	write := func(before string, value any, after string) error {
		piece.Reset()
		if err := encoder.Encode(value); err != nil {
			return err
		}
		_, err := io.WriteString(out, before+strings.TrimSuffix(piece.String(), "\n")+after)
		return err
	}
	if err := write(`{"conversation":`, conversation, `,"turns":[`); err != nil {
		return err
	}
	separator := ""
	err := reading.Turns(ctx, func(turn viewer.Turn) error {
		defer func() { separator = "," }()
		return write(separator, turn, "")
	})
	if err != nil {
		return err
	}
	return write(`],"queued":`, reading.Outline().Queued, "}\n")
}

func writeTurns(ctx context.Context, out io.Writer, reading *viewer.Reading, conversation conversations.Conversation) error {
	_, _ = fmt.Fprintln(out, sheet.OneLine(text(conversation.Title)+"  "+conversation.ID))
	err := reading.Turns(ctx, func(turn viewer.Turn) error {
		state := cmp.Or(jsonx.OrZero(turn.Outcome), "open")
		lines := []string{"", sheet.OneLine(fmt.Sprintf("Turn %d  %s  %s", turn.Turn, date(turn.StartedAt), state)) + ifRewound(turn.Rewound)}
		for _, prompt := range turn.Prompts {
			name := prompt.ID
			if prompt.Source != nil {
				name = strings.TrimSpace(name + " from " + *prompt.Source)
			}
			lines = append(lines, "  Message "+sheet.OneLine(name)+ifRewound(prompt.Rewound)+":", indent(prompt.Text))
		}
		if turn.Reply != nil {
			lines = append(lines, "  Reply:", indent(*turn.Reply))
		}
		if turn.Error != nil {
			lines = append(lines, "  Error:", indent(*turn.Error))
		}
		for _, file := range turn.Files {
			lines = append(lines, "  File "+file.Change+": "+sheet.OneLine(file.Path))
		}
		for _, id := range turn.Subagents {
			lines = append(lines, "  Subagent: "+sheet.OneLine(id))
		}
		_, err := fmt.Fprintln(out, strings.Join(lines, "\n"))
		return err
	})
	for _, queued := range reading.Outline().Queued {
		_, _ = fmt.Fprintf(out, "\nQueued in DSH, not yet sent:\n%s\n", indent(queued.Text))
	}
	return err
}

func ifRewound(rewound bool) string {
	if rewound {
		return " (rewound)"
	}
	return ""
}

func indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(transcript.Printable(text)), "\n", "\n    ")
}
