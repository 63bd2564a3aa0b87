package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/backups"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

var backupListing = listing[backups.Summary]{
	key: "backups", captions: "BACKUP TAKEN CONVERSATIONS SIZE NOTE", empty: "There is no backup in that folder.",
	cells: func(one backups.Summary) []string {
		var notes []string
		switch {
		case one.Problem != nil:
			notes = append(notes, *one.Problem)
		case !one.Own:
			notes = append(notes, fmt.Sprintf("Of %s on %s.", one.Home, one.Machine))
		}
		if one.Partial {
			notes = append(notes, "Kept for what later backups have damaged or shorter.")
		}
		return []string{one.Backup, date(&one.At), strconv.Itoa(one.Conversations), size(one.Bytes), strings.Join(notes, " ")}
	},
}

var backedUpListing = listing[backups.Conversation]{
	key: "conversations", captions: "ID SIZE ACTIVE FOLDER NAME NOTE", empty: "It has no conversation.",
	cells: func(c backups.Conversation) []string {
		var notes []string
		if !c.Present {
			notes = append(notes, "Not in DSH.")
		}
		if c.Damaged {
			notes = append(notes, "Damaged.")
		}
		if c.BetterIn != nil {
			notes = append(notes, wording.New("backup-better-in", "backup", *c.BetterIn).Error())
		}
		return []string{c.ID, size(c.Bytes), date(c.LastActivityAt), text(c.Cwd), title(c.Title), strings.Join(notes, " ")}
	},
}

func (in *invocation) backup() *cobra.Command {
	var from string
	readers := []*cobra.Command{
		backupListing.command(in, "list", "List the backups in a folder, the newest first", func(context.Context) ([]backups.Summary, error) {
			return in.service.Backups.List(absolute(from))
		}),
		in.backupShow(&from), in.backupVerify(&from), in.backupRestore(&from),
	}
	for _, command := range readers {
		command.Flags().StringVar(&from, "from", "", "the `folder` with the backups (default: the setting backupFolder)")
	}
	const short = "Back up this home, and restore from a backup. A BACKUP is an id, its unique start, or 'latest'"
	return group("backup", short, append(readers, in.backupCreate())...)
}

func (in *invocation) backupCreate() *cobra.Command {
	var to string
	command := in.command("create", "Take a backup now, and remove those whose time is over", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		defer collectSeldom()()
		created, err := in.service.Backups.Create(ctx, absolute(to), in.progress("Backing up"))
		if err != nil {
			return err
		}
		err = in.printLine(created, fmt.Sprintf("Backup %s. Conversations: %d, files: %d, %s. It added %s.",
			created.Backup, created.Conversations, created.Files, size(created.Bytes), size(created.AddedBytes)))
		if !in.json {
			in.say("As plain files: %s", created.Latest)
			in.sayWhatBackupsHold(in.service.Settings.Get())
		}
		for _, note := range created.Notes {
			in.tell("note: %s", note)
		}
		if in.warn(created.Problems); len(created.Problems) > 0 {
			in.tell("dsh-keeper: %s", wording.New("backup-incomplete", "count", strconv.Itoa(len(created.Problems))))
			return errIncomplete
		}
		return err
	})
	command.Flags().StringVar(&to, "to", "", "the `folder` for the backups (default: the setting backupFolder)")
	return acceptYes(command)
}

func (in *invocation) sayWhatBackupsHold(settings state.Settings) {
	in.say("It is not encrypted. It leaves out credentials files, installed packages, caches, snapshots, checkpoints and skills outside the home.")
	in.say("A deleted conversation stays until the last backup with it goes. Kept: all of the last day's, %d daily, %d weekly, %d monthly.",
		settings.BackupKeepDaily, settings.BackupKeepWeekly, settings.BackupKeepMonthly)
}

func (in *invocation) backupShow(from *string) *cobra.Command {
	return in.command("show BACKUP", "List the conversations in a backup", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		id, folder, err := in.service.Backups.Resolve(absolute(*from), args[0])
		if err != nil {
			return err
		}
		contents, err := in.service.Backups.Browse(ctx, folder, id)
		switch {
		case err != nil:
			return err
		case in.json:
			return in.printJSON(contents)
		}
		defer in.say("Files of the configuration, skills and presets: %d.", len(contents.Config))
		return backedUpListing.print(in, contents.Conversations)
	})
}

func (in *invocation) backupVerify(from *string) *cobra.Command {
	return in.command("verify", "Read every backup in a folder back", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		verified, err := in.service.Backups.Verify(ctx, absolute(*from), in.progress("Verifying"))
		if err != nil {
			return err
		}
		for _, problem := range verified.Problems {
			if !in.json {
				in.say("%s Backups that need it: %d.", problem.Reason, len(problem.Backups))
			}
		}
		err = in.printLine(verified, fmt.Sprintf("Backups: %d, files read back: %d, problems: %d.", verified.Backups, verified.Files, len(verified.Problems)))
		if len(verified.Problems) > 0 {
			in.tell("%s", wording.New("backup-mends"))
			return errIncomplete
		}
		return err
	})
}

func (in *invocation) backupRestore(from *string) *cobra.Command {
	request := &backups.RestoreRequest{Folders: map[string]string{}}
	oneKind := func(_ *cobra.Command, args []string) error {
		if len(args) == 0 || (len(args) > 1) == (request.Config || request.All) || request.Config && request.All {
			return errors.New("give a BACKUP, and then IDs, --config or --all")
		}
		return nil
	}
	command := in.changingWith("restore BACKUP (ID... | --config | --all)", "Bring back conversations, the configuration, or both", oneKind,
		func(_ context.Context, args []string) (_ change.Request, err error) {
			request.Folder = absolute(request.Folder)
			if request.Backup, request.Source, err = in.service.Backups.Resolve(absolute(*from), args[0]); err == nil && len(args) > 1 {
				request.IDs, err = in.service.Backups.ResolveIDs(request.Source, request.Backup, args[1:])
			}
			return request, err
		})
	command.Flags().BoolVar(&request.Config, "config", false, "DSH's configuration, skills and presets, and Keeper's settings")
	command.Flags().BoolVar(&request.All, "all", false, "that, the workspaces, scheduled tasks (paused), and every conversation but those with newer turns in DSH")
	addMapping(command, &request.Folder, request.Folders)
	return command
}

// soundCopyOf gives the sentences that follow a finding for which a backup has the cure.
func soundCopyOf(finding catalog.Finding) string {
	kept := finding.SoundCopy
	if kept == nil {
		return ""
	}
	return fmt.Sprintf(` A backup of %s has a sound copy: dsh-keeper backup restore %s %s --from "%s"`, date(&kept.At), kept.Backup, text(finding.ID), kept.From)
}
