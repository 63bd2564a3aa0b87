package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/system/logbook"
)

func (in *invocation) log() *cobra.Command {
	var count int
	command := &cobra.Command{
		Use: "log", Short: "Print the end of Keeper's own log, which holds no text of a conversation", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if count < 0 {
				return errors.New("--lines cannot be negative")
			}
			tail, err := logbook.Read(count)
			if err != nil {
				return failure{err}
			}
			if in.json {
				return failed(in.printJSON(tail))
			}
			for _, line := range tail.Lines {
				in.say("%s", line)
			}
			in.tell("The log is kept in %s", tail.Path)
			return nil
		},
	}
	command.Flags().IntVar(&count, "lines", 50, "how many of the last lines to print")
	return command
}
