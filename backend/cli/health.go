package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/doctor"
	"dsh-keeper/backend/internal/capability/health"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

var findingListing = listing[catalog.Finding]{
	key: "findings", captions: "KIND ADVICE ID NAME DETAIL", empty: "Found nothing ungrouped, left over or damaged.",
	cells: func(finding catalog.Finding) []string {
		var sentences []string
		for _, sentence := range slices.Concat(finding.Causes, finding.Repairs, []*wording.Reason{finding.Loses}) {
			if sentence != nil {
				sentences = append(sentences, sentence.Error())
			}
		}
		detail := strings.Join(sentences, " ")
		detail += soundCopyOf(finding)
		if finding.StopsDSH {
			detail = "DSH cannot start: " + detail
		}
		return []string{finding.Kind, finding.Advice, text(finding.ID), title(finding.Title), detail}
	},
}

func (in *invocation) check() *cobra.Command {
	var deep bool
	command := in.command("check", "Find what is ungrouped, left over or damaged", cobra.NoArgs, func(ctx context.Context, _ []string) (err error) {
		var findings []catalog.Finding
		if deep {
			findings, err = in.service.Doctor.CheckDeep(ctx, in.progress("Checking"))
		} else {
			defer collectSeldom()()
			findings, err = in.service.Doctor.Check(ctx)
		}
		if err != nil {
			return err
		}
		// Either check ends on a fresh look at the home.
		checked := in.service.Doctor.CheckedIn(in.service.Catalog.Last())
		if in.json {
			return in.printJSON(map[string]any{findingListing.key: findings, "checked": checked})
		}
		defer in.sayNextSteps(findings)
		defer in.sayChecked(checked, deep)
		return findingListing.print(in, findings)
	})
	command.Flags().BoolVar(&deep, "deep", false, "read every log whole, to find what keeps one conversation from loading")
	return command
}

func (in *invocation) sayChecked(checked doctor.Checked, deep bool) {
	const files = "Checked the registry, the cache, the configuration and "
	switch unread := checked.Conversations - checked.ReadWhole; {
	case !deep:
		in.say(files+"the logs' headers (%d). 'dsh-keeper check --deep' also checks their events and attachments.", checked.Conversations)
	case unread == 0:
		in.say(files+"every log (%d), with its preset and attachments.", checked.Conversations)
	default:
		in.say(files+"%d of %d logs, with their presets and attachments. The rest changed meanwhile, or cannot be read to the end.",
			checked.ReadWhole, checked.Conversations)
	}
	in.say("This did not try to start DSH. 'dsh-keeper startup try' does, on a copy.")
	in.sayChangedSinceStart()
}

func (in *invocation) sayNextSteps(findings []catalog.Finding) {
	var steps []string
	for _, finding := range findings {
		switch {
		case finding.Kind == "missing-folder":
			steps = append(steps, "'dsh-keeper relink OLD NEW' follows a folder that has moved.")
		case finding.Advice == "repair":
			steps = append(steps, "'dsh-keeper repair --all' previews the repairs.")
		case finding.Note && len(finding.Repairs) > 0:
			steps = append(steps, "'dsh-keeper repair ID' previews the repair of a note, which 'repair --all' leaves alone.")
		case finding.Advice != "manual":
			steps = append(steps, "'dsh-keeper clean' previews the advice to attach, archive or delete.")
		}
	}
	if len(steps) > 0 {
		slices.Sort(steps)
		in.say("")
	}
	for _, step := range slices.Compact(steps) {
		in.say("%s", step)
	}
}

func (in *invocation) repair() *cobra.Command {
	command := in.changingWith("repair (ID... | --all)", "Repair what 'check --deep' finds. An ID may also be a finding's path", idsOr("all"),
		func(ctx context.Context, typed []string) (change.Request, error) {
			if len(typed) == 0 {
				// The plan would read the same logs, but with no progress to show.
				_, err := in.service.Doctor.CheckDeep(ctx, in.progress("Checking"))
				return &doctor.Request{}, err
			}
			ids, err := in.service.Conversations.Resolve(ctx, conversations.PoolDamage, typed)
			return &doctor.Request{Selection: change.Selection{IDs: ids}}, err
		})
	command.Flags().Bool("all", false, "all that is damaged, except the notes")
	return command
}

func (in *invocation) clean() *cobra.Command {
	request := &health.Request{}
	command := in.changing("clean [ID...]", "Follow the advice of 'check' on what is ungrouped or left over", cobra.ArbitraryArgs, conversations.PoolFindings, request)
	command.Flags().Var(choiceFlag{&request.FindingKind, health.Kinds}, "kind", "only findings of this kind")
	addDestination(command, &request.To)
	return command
}
