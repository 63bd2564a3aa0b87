package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/change"
)

func (in *invocation) export() *cobra.Command {
	var request transfer.ExportRequest
	command := in.command("export (ID... | --all) --out FILE.zip", "Write conversations to a zip, with subagents and attachments",
		idsOr("all"), func(ctx context.Context, typed []string) (err error) {
			if request.IDs, err = in.service.Conversations.Resolve(ctx, conversations.PoolConversations, typed); err != nil {
				return err
			}
			plan, err := in.service.Transfer.Export(ctx, request, in.progress("Exporting"))
			if err != nil {
				return err
			}
			if slices.ContainsFunc(plan.Items, func(item change.Result) bool { return item.Status == change.Done }) && !in.json {
				defer in.tell("%s", exportHolds(request.WithSnapshots))
			}
			if slices.ContainsFunc(plan.Items, func(item change.Result) bool { return item.Secrets > 0 }) && !in.json {
				defer in.tell("warning: The zip holds secrets (keys, tokens or passwords), not masked. The notes above count them.")
			}
			return in.report(plan)
		})
	command.Flags().BoolVar(&request.All, "all", false, "every conversation")
	command.Flags().StringVar(&request.Out, "out", "", "the zip to write")
	command.Flags().BoolVar(&request.Replace, "replace", false, "write over a file that is there")
	command.Flags().BoolVar(&request.WithSnapshots, "with-snapshots", false, "also the snapshots, which are whole project files")
	_ = command.MarkFlagRequired("out")
	return acceptYes(command)
}

func exportHolds(withSnapshots bool) string {
	const logs = "The zip is not encrypted. It holds the attachments and all that was said, also in rewound turns,\n" +
		"with the text that tools read, printed or replaced. "
	if withSnapshots {
		return logs + "It also holds the snapshots: whole project files,\nwhich the model may never have read."
	}
	return logs + "Snapshots are left out: --with-snapshots adds them."
}

func (in *invocation) importZip() *cobra.Command {
	var to string
	folders := map[string]string{}
	command := in.changingWith("import FILE.zip", "Bring in the conversations of an export, zipped or not", cobra.ExactArgs(1),
		func(_ context.Context, zip []string) (change.Request, error) {
			return &transfer.ImportRequest{Source: absolute(zip[0]), Folder: absolute(to), Folders: folders}, nil
		})
	addMapping(command, &to, folders)
	return command
}

func addMapping(command *cobra.Command, to *string, folders map[string]string) {
	command.Flags().StringVar(to, "to", "", "the folder for all that --map does not cover")
	command.Flags().Var(folderMapFlag(folders), "map", "put what worked in or below OLD in NEW; may be repeated")
}

func folderMapFlag(into map[string]string) parsedFlag {
	return parsedFlag{"OLD=NEW", func(typed string) error {
		from, to, _ := strings.Cut(typed, "=")
		if from == "" || to == "" {
			return errors.New("write the folder as it was, =, and the folder here")
		}
		into[from] = absolute(to)
		return nil
	}}
}
