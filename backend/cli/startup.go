package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/capability/startup"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/sheet"
	"dsh-keeper/backend/keeper"
)

var pointListing = listing[startup.Point]{
	key: "points", captions: "POINT PROFILE STARTED CHANGED",
	empty: "No restore point yet. The tray and 'dsh-keeper watch' keep one when they see DSH start well.",
	cells: func(point startup.Point) []string {
		return []string{point.ID, point.Profile, date(&point.StartedAt), strconv.Itoa(point.Changed)}
	},
}

var switchListing = listing[boot.Plugin]{
	key: "plugins", captions: "ID STATE NAME", empty: "This home has only DSH's own plugins.",
	cells: func(plugin boot.Plugin) []string {
		return []string{plugin.ID, map[bool]string{true: "on", false: "off"}[plugin.On], plugin.Name}
	},
}

func (in *invocation) startup() *cobra.Command {
	return group("startup", "Get DSH to start: try it on a copy, go back to a restore point, or switch a plugin off",
		in.tryStart(),
		pointListing.command(in, "points", "List the configurations on which DSH started well", func(context.Context) ([]startup.Point, error) {
			return in.service.Startup.Points()
		}),
		in.command("diff [POINT]", "Show what has changed in the configuration since DSH last started", cobra.MaximumNArgs(1), in.printDifference),
		in.changingWith("restore [POINT]", "Go back to the configuration on which DSH last started", cobra.MaximumNArgs(1),
			func(_ context.Context, ids []string) (change.Request, error) {
				return &startup.GoBackRequest{Selection: change.Selection{IDs: append([]string(nil), ids...)}}, nil
			}),
		switchListing.command(in, "plugins", "List the plugins that can be switched off and on", func(ctx context.Context) ([]boot.Plugin, error) {
			return in.service.Startup.Plugins(ctx)
		}),
		in.switchPlugins("off ID...", "Switch plugins off. They stay installed", false),
		in.switchPlugins("on ID...", "Switch plugins on again", true),
	)
}

// switchPlugins also takes the name of a plugin that is listed once.
func (in *invocation) switchPlugins(use, short string, on bool) *cobra.Command {
	return in.changingWith(use, short, cobra.MinimumNArgs(1), func(ctx context.Context, typed []string) (change.Request, error) {
		plugins, err := in.service.Startup.Plugins(ctx)
		request := &startup.SwitchRequest{On: on}
		for _, id := range typed {
			named := slices.DeleteFunc(slices.Clone(plugins), func(plugin boot.Plugin) bool {
				_, rest, _ := strings.Cut(plugin.ID, "/")
				return plugin.Name != id && rest != id
			})
			if len(named) > 1 {
				return nil, fmt.Errorf("%s is listed more than once: give its id, such as %s", id, named[0].ID)
			} else if len(named) == 1 {
				id = named[0].ID
			}
			request.IDs = append(request.IDs, id)
		}
		return request, err
	})
}

func (in *invocation) tryStart() *cobra.Command {
	var request startup.TrialRequest
	command := in.command("try", "Start DSH on a copy of the configuration, and show its own error", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		if request.Limit <= 0 {
			return fmt.Errorf("--limit must be more than 0, such as %s", startup.UsualLimit)
		}
		request.Program = absolute(request.Program)
		trial, err := in.service.Startup.Try(ctx, request, in.progress("Starting DSH"))
		if err != nil {
			return err
		}
		if err = in.printLine(trial, trial.Detail); err == nil && !in.json {
			in.sayTrial(trial)
		}
		if trial.Outcome != startup.Started {
			err = cmp.Or(err, errIncomplete)
		}
		return err
	})
	command.Flags().BoolVar(&request.FindPlugin, "find-plugin", false, "if it fails, find the plugin at fault by halving")
	command.Flags().StringVar(&request.Profile, "profile", "", "the profile's `name` (default: the one that last started)")
	command.Flags().StringVar(&request.Program, "dsh", "", "the `file` that is DSH's command or its bin.js, where Keeper does not find it")
	command.Flags().DurationVar(&request.Limit, "limit", startup.UsualLimit, "how long one start may take")
	return command
}

func (in *invocation) sayTrial(trial *startup.Trial) {
	in.say("The program: %s", trial.Program)
	if trial.Output != "" {
		in.say("")
		in.sayLines(trial.Output)
		in.say("")
	}
	for _, plugin := range trial.Guilty {
		in.say("'dsh-keeper startup off %s' previews switching it off.", plugin.ID)
	}
	if trial.Outcome != startup.Started && trial.Guilty == nil && trial.Suspects > 0 {
		in.say("'dsh-keeper startup try --find-plugin' looks for the plugin at fault.")
	}
	if trial.Outcome != startup.Started {
		in.sayChangedSinceStart()
	}
}

// sayLines keeps each line's indentation.
func (in *invocation) sayLines(text string) {
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, "+- ")
		_, _ = fmt.Fprintln(in.stdout, line[:len(line)-len(rest)]+sheet.OneLine(rest))
	}
}

func (in *invocation) sayChangedSinceStart() {
	if since, err := in.service.Startup.Since(""); err == nil && len(since.Files) > 0 {
		in.say("The configuration has changed since DSH last started well. 'dsh-keeper startup diff' shows how.")
	}
}

func (in *invocation) printDifference(_ context.Context, ids []string) error {
	since, err := in.service.Startup.Since(strings.Join(ids, ""))
	if err != nil {
		return err
	} else if in.json {
		return in.printJSON(since)
	}
	in.say("Since DSH started its %s profile on %s. Files changed: %d.", since.Point.Profile, date(&since.Point.StartedAt), len(since.Files))
	for _, file := range since.Files {
		in.say("")
		in.say("%s: %s", file.Change, file.Name)
		in.sayLines(cmp.Or(file.Diff, "Only its line endings differ, or it is empty."))
	}
	for _, name := range since.Credentials {
		in.say("%s was saved since, too. It holds credentials, so it is in no restore point.", name)
	}
	if len(since.Files) > 0 {
		in.say("")
		in.say("Values that may be credentials are hidden. 'dsh-keeper startup restore %s' previews going back.", since.Point.ID)
	}
	return nil
}

func restorePoints(_ context.Context, service *keeper.Service) []candidate {
	points, _ := service.Startup.Points()
	return jsonx.List(points, func(point startup.Point) candidate { return candidate{[]string{point.ID}, new(date(&point.StartedAt))} })
}

func pluginsThatAreOn(on bool) source {
	return func(ctx context.Context, service *keeper.Service) (found []candidate) {
		plugins, _ := service.Startup.Plugins(ctx)
		for _, plugin := range plugins {
			if plugin.On == on {
				found = append(found, candidate{[]string{plugin.ID}, &plugin.Name})
			}
		}
		return found
	}
}
