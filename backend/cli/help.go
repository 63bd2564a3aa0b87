package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/lazy"
)

// sections order the list of commands. Those that none names come last.
var sections = []struct{ title, commands string }{
	{"Read:", "list show search usage prices handover"},
	{"Label:", "rename tag untag note"},
	{"Tidy:", "archive unarchive delete bin snapshots disk attachments generations auto-archive history favorite unfavorite lock unlock"},
	{"Move and repair:", "backup move relink export import rewind checkpoint check clean repair"},
	{"Work with a running DSH:", "host bridge queue watch reject stop"},
}

// addHelp sorts the commands into sections, and gives each its examples.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	for _, section := range sections {
		root.AddGroup(&cobra.Group{ID: section.title, Title: section.title})
		for _, command := range root.Commands() {
			if slices.Contains(strings.Fields(section.commands), command.Name()) {
				command.GroupID = section.title
			}
		}
	}
	for _, command := range everyCommand(root) {
		var lines []string
		for _, example := range examplesOf(command) {
			lines = append(lines, "  # "+example.purpose+"\n  dsh-keeper "+example.line)
		}
		command.Example = strings.Join(lines, "\n")
		command.SuggestionsMinimumDistance = 2
	}
}

// examplesOf gives a group the first example of each of its commands.
func examplesOf(command *cobra.Command) []example {
	own := examples[nameOf(command)]
	if len(own) == 0 {
		for _, below := range command.Commands() {
			all := examplesOf(below)
			own = append(own, all[:min(len(all), 1)]...)
		}
	}
	return own
}

func needsSubcommand(group *cobra.Command, _ []string) error {
	names := jsonx.List(group.Commands(), (*cobra.Command).Name)
	return fmt.Errorf("%s needs a subcommand: %s", group.Name(), strings.Join(names, ", "))
}

var argumentCount = lazy.Regexp(`^(accepts|requires) .* arg\(s\)`)

// explainUsage says what is wrong in a user's words, where Cobra has a programmer's, and shows the right form.
func (in *invocation) explainUsage(command *cobra.Command, err error) {
	mistake, stray := err.Error(), command.Flags().Arg(0)
	isStray := strings.HasPrefix(mistake, "unknown command")
	switch {
	case argumentCount().MatchString(mistake):
		mistake = fmt.Sprintf("wrong number of arguments: %d", command.Flags().NArg())
	case isStray && !command.HasSubCommands():
		mistake = fmt.Sprintf("%s takes no arguments, and was given %q", nameOf(command), stray)
	case isStray && command.Flags().Lookup(stray) != nil:
		mistake += ". Did you mean --" + stray + "?"
	case isStray && len(command.SuggestionsFor(stray)) > 0:
		mistake += ". Did you mean " + strings.Join(command.SuggestionsFor(stray), " or ") + "?"
	}
	in.tell("dsh-keeper: %s", mistake)
	if !command.HasSubCommands() {
		in.tell("Usage: %s", command.UseLine())
	}
	in.tell("Run '%s --help' for examples.", command.CommandPath())
}
