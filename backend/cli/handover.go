package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/handover"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/system/sheet"
	"dsh-keeper/backend/internal/wording"
)

func (in *invocation) handover() *cobra.Command {
	var start bool
	request := handover.Request{Language: wording.English}
	short := "Print a brief for a fresh conversation, or start that conversation"
	command := in.reading("handover ID", short, func(ctx context.Context, reading *viewer.Reading) error {
		if start {
			item, _ := in.service.Handover.Start(ctx, reading.Transcript, reading.Conversation, request)
			defer in.warnOfSecrets("brief", item.Secrets)
			return in.reportCreated(item)
		}
		brief, err := in.service.Handover.Brief(ctx, reading.Transcript, reading.Conversation, request.Language)
		switch {
		case err != nil:
			return err
		case in.json:
			return in.printJSON(brief)
		}
		defer in.warnOfSecrets("brief", brief.Secrets)
		_, err = io.WriteString(in.stdout, brief.Text)
		return err
	})
	command.Flags().BoolVar(&start, "start", false, "create the conversation in DSH and send it the brief")
	command.Flags().BoolVarP(&request.Confirmed, "yes", "y", false, "with --start, do it; without this, only preview it")
	command.Flags().Var((*languageFlag)(&request.Language), "language", "the language of the brief and the new title: en or zh-CN")
	return command
}

// warnOfSecrets is for what is handed on exactly. JSON has the count itself.
func (in *invocation) warnOfSecrets(what string, count int) {
	if count > 0 && !in.json {
		in.tell("warning: The %s holds %s (keys, tokens or passwords), not masked.", what, english.Plural(count, "secret", ""))
	}
}

// reportCreated is report for a change that makes a conversation.
func (in *invocation) reportCreated(item handover.Item) error {
	if !in.json {
		err := in.report(change.Plan{Items: []change.Result{item.Result}})
		if item.NewID != nil {
			_, _ = fmt.Fprintln(in.stdout, "The new conversation:", sheet.OneLine(*item.NewID))
		}
		return err
	}
	if err := in.printJSON(map[string]any{"items": []handover.Item{item}}); err != nil {
		return err
	}
	if item.Status == change.Skipped || item.Status == change.Failed {
		in.tell("dsh-keeper: %s", text(item.Reason))
		return errIncomplete
	}
	return nil
}
