package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/disk"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/keeper"
)

var cleanups = map[string]string{
	disk.Logs:          "dsh-keeper delete --archived",
	disk.Generations:   "dsh-keeper generations clean --all",
	disk.Snapshots:     "dsh-keeper snapshots clean --idle 30d",
	disk.Checkpoints:   "dsh-keeper config set checkpointLimitMiB N, or the window",
	disk.Attachments:   "dsh-keeper attachments clean --unused",
	disk.Caches:        "dsh-keeper clean --kind ghost-cache; DSH uses the rest",
	disk.Bin:           "dsh-keeper bin empty",
	disk.Index:         "None: it follows the logs, and would be built again",
	disk.RestorePoints: "None: Keeper keeps at most 20",
	disk.Keeper:        "None: settings, marks and records",
	disk.Profiles:      "None here: remove plugins in DSH",
	disk.Other:         "dsh-keeper clean --kind leftover; the rest is not Keeper's to judge",
}

// largestOthers is how many places of the part "other" the table names.
const largestOthers = 5

func (in *invocation) disk() *cobra.Command {
	return in.command("disk", "Show where the home's space goes", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		report, err := in.service.Disk.Measure(ctx)
		if err != nil {
			return err
		}
		var unread []error
		for _, part := range report.Parts {
			for _, problem := range part.Problems {
				unread = append(unread, problem)
			}
		}
		defer in.warn(jsonx.Reasons(unread...))
		if in.json {
			return in.printJSON(report)
		}
		return in.printDisk(report, len(unread) > 0)
	})
}

func (in *invocation) printDisk(report disk.Report, isPartial bool) error {
	atLeast := map[bool]string{true: "+"}
	table, links := [][]string{{"PART", "SIZE", "FILES", "CLEANUP"}}, map[disk.Link]bool{}
	var notes []string
	for _, part := range report.Parts {
		table = append(table, []string{part.Name, size(part.Bytes) + atLeast[part.Unread > 0], strconv.Itoa(part.Files), cleanups[part.Name]})
		for _, link := range part.Links {
			if !links[link] {
				links[link], notes = true, append(notes, fmt.Sprintf("Not counted: %s is a link to %s.", link.Path, link.Target))
			}
		}
		for _, place := range part.Places[:min(len(part.Places), largestOthers)] {
			if part.Name == disk.Other {
				notes = append(notes, fmt.Sprintf("Among other: %s in %s.", size(place.Bytes), place.Path))
			}
		}
	}
	if isPartial {
		notes = append(notes, "A size with + leaves out what could not be read.")
	}
	for _, outside := range report.Outside {
		notes = append(notes, fmt.Sprintf("Outside the home, and not counted: Keeper's %s in %s.", outside.Name, outside.Path))
	}
	err := printTable(in.stdout, append(table, []string{"total", size(report.Bytes) + atLeast[isPartial], "", ""}))
	for _, note := range append([]string{""}, notes...) {
		in.say("%s", note)
	}
	return err
}

var attachmentListing = listing[disk.Attachment]{
	key: "attachments", captions: "ID SIZE STORED NAME NOTE", empty: "No attachment is unused.",
	cells: func(a disk.Attachment) []string {
		return []string{a.ID[:12], size(a.Bytes), date(&a.StoredAt), title(&a.Name), jsonx.OrZero(a.Problem)}
	},
}

// unusedAttachments fails while it cannot tell, because an empty list would say that all are in use.
func (in *invocation) unusedAttachments(ctx context.Context) ([]disk.Attachment, error) {
	unused, err := in.service.Disk.UnusedAttachments(ctx, in.progress("Searching"))
	if err == nil && len(unused.Problems) > 0 {
		in.warn(unused.Problems[1:])
		err = disk.ErrUnsure.New().Because(unused.Problems[0])
	}
	return unused.Attachments, err
}

func (in *invocation) attachments() *cobra.Command {
	request := &disk.AttachmentsRequest{}
	clean := in.changingWith("clean (ID... | --unused)", "Recycle attachments that no log or bin entry names", idsOr("unused"),
		func(ctx context.Context, typed []string) (_ change.Request, err error) {
			if len(typed) > 0 {
				request.IDs, err = in.service.Disk.ResolveAttachments(ctx, typed)
				return request, err
			}
			unused, err := in.unusedAttachments(ctx)
			request.IDs = jsonx.List(unused, func(a disk.Attachment) string { return a.ID })
			return request, err
		})
	clean.Flags().Bool("unused", false, "all that 'attachments list' shows")
	addDestination(clean, &request.To)
	return group("attachments", "The images and files that DSH has stored for messages",
		attachmentListing.command(in, "list", "List those that no log or bin entry names", in.unusedAttachments), clean)
}

var olderListing = listing[*disk.Older]{
	key: "conversations", captions: "ID SIZE LOGS NAME NOTE", empty: "No conversation has a log in an older format beside its current one.",
	cells: func(older *disk.Older) []string {
		return []string{older.ID, size(older.Bytes), strconv.Itoa(len(older.Paths)), title(older.Title), jsonx.OrZero(older.Problem)}
	},
}

func (in *invocation) generations() *cobra.Command {
	list := func(ctx context.Context) ([]*disk.Older, error) { return in.service.Disk.OlderGenerations(ctx) }
	request := &disk.GenerationsRequest{}
	clean := in.changingWith("clean (ID... | --all)", "Recycle conversations' older logs, after which an older DSH no longer lists them", idsOr("all"),
		func(ctx context.Context, typed []string) (_ change.Request, err error) {
			if len(typed) > 0 {
				request.IDs, err = in.service.Conversations.Resolve(ctx, conversations.PoolConversations, typed)
				return request, err
			}
			all, err := list(ctx)
			request.IDs = jsonx.List(all, func(older *disk.Older) string { return older.ID })
			return request, err
		})
	clean.Flags().Bool("all", false, "of all that 'generations list' shows")
	addDestination(clean, &request.To)
	return group("generations", "The older logs that DSH left when it converted conversations",
		olderListing.command(in, "list", "List the conversations that have some", list), clean)
}

func withGenerations(ctx context.Context, service *keeper.Service) []candidate {
	all, _ := service.Disk.OlderGenerations(ctx)
	return jsonx.List(all, func(older *disk.Older) candidate { return candidate{spellings(&older.ID), older.Title} })
}

// storedAttachments are all of them, because Tab cannot wait for every log to be read.
func storedAttachments(ctx context.Context, service *keeper.Service) []candidate {
	ids, _ := service.Disk.AttachmentIDs(ctx)
	return jsonx.List(ids, func(id string) candidate { return candidate{words: []string{id}} })
}
