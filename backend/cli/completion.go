package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

// A shell may expand a candidate, and ids and titles are untrusted. So only plain words are offered, and a description
// keeps only plain characters. A leading - would make a flag, and a leading _ one of Cobra's own directives.
var (
	plainWord   = lazy.Regexp(`^[\pL\pN][\pL\pM\pN._/-]*$`)
	notPlain    = lazy.Regexp(`[^\pL\pM\pN.,_/+-]+`)
	noFileNames = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
)

// addCompletion adds the completion command, and tells it what each argument and flag takes.
func (in *invocation) addCompletion(root *cobra.Command) {
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.InitDefaultCompletionCmd()
	arguments := in.argumentCompletions()
	for _, command := range everyCommand(root) {
		if complete, has := arguments[nameOf(command)]; has {
			command.ValidArgsFunction = complete
		}
		if nameOf(command) == "completion" {
			command.Short, command.RunE = "Print the script that makes Tab complete commands and ids in your shell", needsSubcommand
		}
		for _, flags := range []*pflag.FlagSet{command.Flags(), command.PersistentFlags()} {
			flags.VisitAll(func(flag *pflag.Flag) {
				if complete := in.flagCompletion(flag); complete != nil {
					_ = command.RegisterFlagCompletionFunc(flag.Name, complete)
				}
			})
		}
	}
}

func (in *invocation) argumentCompletions() map[string]cobra.CompletionFunc {
	type row = conversations.Conversation
	among := func(admits func(row) bool) cobra.CompletionFunc { return in.offer(conversationsThat(admits)) }
	all := among(func(row) bool { return true })
	return map[string]cobra.CompletionFunc{
		"archive":    among(func(c row) bool { return !c.Archived }),
		"unarchive":  among(func(c row) bool { return c.Archived }),
		"favorite":   among(func(c row) bool { return !c.Favorite }),
		"unfavorite": among(func(c row) bool { return c.Favorite }),
		"lock":       among(func(c row) bool { return !c.Locked }),
		"unlock":     among(func(c row) bool { return c.Locked }),
		"reject":     inTurn(among(func(c row) bool { return text(c.Waiting) == "approval" })),
		"stop":       inTurn(among(func(c row) bool { return c.Stoppable })),
		"rename":     inTurn(all), "note": inTurn(all), "tag": in.idThenTags(all),
		"untag":  in.idThenTags(among(func(c row) bool { return len(c.Tags) > 0 })),
		"delete": all, "move": all, "export": all,
		"handover": inTurn(all), "rewind": inTurn(all), "redo": inTurn(all), "changes": inTurn(all),
		"file history": inTurn(anyFile), "file restore": inTurn(anyFile),
		"show":                 inTurn(in.offer(conversationsThat(func(row) bool { return true }), binEntries)),
		"bin restore":          orFolders(in.offer(binEntries)),
		"bin purge":            in.offer(binEntries),
		"snapshots clean":      in.offer(withSnapshots),
		"generations clean":    in.offer(withGenerations),
		"attachments clean":    in.offer(storedAttachments),
		"clean":                in.offer(findingsThatAreDamage(false)),
		"repair":               in.offer(findingsThatAreDamage(true)),
		"startup diff":         inTurn(in.offer(restorePoints)),
		"startup restore":      inTurn(in.offer(restorePoints)),
		"startup off":          in.offer(pluginsThatAreOn(true)),
		"startup on":           in.offer(pluginsThatAreOn(false)),
		"queue cancel":         in.offer(queued),
		"auto-archive restore": inTurn(in.offer(runs)),
		"prices set":           inTurn(in.offer(pricedModels)),
		"prices remove":        inTurn(in.offer(pricedModels)),
		"config get":           inTurn(settingKeys),
		"config set":           inTurn(settingKeys, settingValues),
		"backup show":          inTurn(in.offer(backupIDs)), "backup restore": inTurn(in.offer(backupIDs)),
		"relink": inTurn(folders, folders),
		"import": inTurn(zips),
	}
}

func (in *invocation) flagCompletion(flag *pflag.Flag) cobra.CompletionFunc {
	switch value, isChoice := flag.Value.(choiceFlag); {
	case flag.Name == "version" && flag.Value.Type() == "string":
		return in.offerVersions
	case isChoice:
		return cobra.FixedCompletions(value.choices, noFileNames)
	case flag.Value.Type() == "duration", flag.Value.Type() == "date":
		return cobra.FixedCompletions([]string{"36h", "7d", "14d", "30d", "90d"}, noFileNames)
	}
	return map[string]cobra.CompletionFunc{
		"home": folders, "to": folders, "from": folders, "out": zips,
		"attach":    anyFile,
		"dsh":       anyFile,
		"language":  cobra.FixedCompletions(wording.Languages, noFileNames),
		"workspace": in.offer(workspaces),
		"tag":       in.offer(tagsInUse),
		"open":      in.offer(conversationsThat(func(conversations.Conversation) bool { return true })),
	}[flag.Name]
}

var (
	folders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	anyFile = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	zips    = cobra.FixedCompletions([]string{"zip"}, cobra.ShellCompDirectiveFilterFileExt)
)

// orFolders completes a word that has begun as a path.
func orFolders(other cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if strings.ContainsAny(typed, `/\`) {
			return folders(command, args, typed)
		}
		return other(command, args, typed)
	}
}

// inTurn completes each argument in its own way, and offers nothing after the last.
func inTurn(each ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return nil, noFileNames
		}
		return each[len(args)](command, args, typed)
	}
}

// offer completes from the home, and stays silent where there is none. It leaves out what the line already names.
func (in *invocation) offer(sources ...source) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) (offered []string, _ cobra.ShellCompDirective) {
		service, err := in.open()
		if err != nil {
			return nil, noFileNames
		}
		defer func() { _ = service.Close() }()
		for _, candidates := range sources {
			for _, one := range candidates(context.Background(), service) {
				at := slices.IndexFunc(one.words, func(word string) bool { return plainWord().MatchString(word) && strings.HasPrefix(word, typed) })
				if at >= 0 && !slices.ContainsFunc(one.words, func(word string) bool { return slices.Contains(args, word) }) {
					about := strings.TrimSpace(notPlain().ReplaceAllString(title(one.about), " "))
					offered = append(offered, cobra.CompletionWithDesc(one.words[at], about))
				}
			}
		}
		return offered, noFileNames
	}
}
