package cli

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/keeper"
)

// command makes a command that works on the open home. Ctrl+C sees through what has begun, and skips the rest.
func (in *invocation) command(use, short string, args cobra.PositionalArgs, work func(ctx context.Context, args []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(_ *cobra.Command, args []string) (err error) {
		if in.service, err = in.open(); err != nil {
			return failure{err}
		}
		defer func() { _ = in.service.Close() }()
		ctx, stop := interruptible()
		defer stop()
		in.service.Catalog.OnReading(in.progress("Reading"))
		err = work(ctx, args)
		in.warn(in.service.Overview.Problems())
		if view := in.service.Catalog.Last(); err == nil && view != nil && view.Host.ReadOnly {
			in.tell("warning: %s", view.Host.Why)
		}
		return failed(err)
	}}
}

func (in *invocation) open() (*keeper.Service, error) {
	if in.Demo {
		return keeper.OpenSample()
	}
	return keeper.Open(in.Home)
}

func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

// group makes a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: needsSubcommand}
	parent.AddCommand(commands...)
	return parent
}

// nameOf gives the words that name a command, like "bin list".
func nameOf(command *cobra.Command) string {
	return strings.Join(strings.Fields(command.CommandPath())[1:], " ")
}

// everyCommand gives a command and all below it.
func everyCommand(top *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{top}
	for _, below := range top.Commands() {
		all = append(all, everyCommand(below)...)
	}
	return all
}
