package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// timeFlag takes a local date, or a duration before now. As the end of a period, a date counts whole.
func timeFlag(into *int64, isEnd bool) parsedFlag {
	return parsedFlag{"date", func(typed string) error {
		var ago int64
		date, err := time.ParseInLocation("2006-1-2", strings.TrimSpace(typed), time.Local)
		switch {
		case err == nil && isEnd:
			*into = date.AddDate(0, 0, 1).UnixMilli()
		case err == nil:
			*into = date.UnixMilli()
		case setDuration(&ago, typed) == nil:
			*into = time.Now().UnixMilli() - ago
		default:
			return errors.New("write a date like 2026-12-31, or a time ago like 36h or 14d")
		}
		return nil
	}}
}

// addScope adds the flags that search and usage share.
func addScope(command *cobra.Command, workspace *string, since, until *int64) {
	command.Flags().StringVar(workspace, "workspace", "", "only this workspace's: its title, id or folder")
	command.Flags().Var(timeFlag(since, false), "since", "from this day on (like 2026-12-01), or from this long ago (like 14d)")
	command.Flags().Var(timeFlag(until, true), "until", "up to and including this day, or up to this long ago")
}

func checkPeriod(since, until int64) error {
	if until != 0 && since >= until {
		return errors.New("--since is later than --until")
	}
	return nil
}
