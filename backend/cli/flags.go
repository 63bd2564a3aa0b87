package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

const (
	day         = 24 * time.Hour
	maxDuration = 100 * 365 * day
)

var durationSyntax = lazy.Regexp(`^(\d+(?:\.\d+)?) *([mhd])$`)

// parsedFlag has no default, and its value has a form of its own, which the help names.
type parsedFlag struct {
	form string
	set  func(typed string) error
}

func (f parsedFlag) Type() string { return f.form }

func (parsedFlag) String() string { return "" }

func (f parsedFlag) Set(typed string) error { return f.set(typed) }

// setDuration stores milliseconds, and never 0, which means that there is no threshold.
func setDuration(into *int64, typed string) error {
	// A capital M may mean months.
	match := durationSyntax().FindStringSubmatch(strings.NewReplacer("D", "d", "H", "h").Replace(strings.TrimSpace(typed)))
	if match == nil {
		return errors.New("write a number and a unit, like 90m, 36h or 14d")
	}
	count, _ := strconv.ParseFloat(match[1], 64)
	duration := count * float64(map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": day}[match[2]])
	if duration > float64(maxDuration) {
		return errors.New("the longest duration is 36500d")
	}
	*into = max(time.Duration(duration).Milliseconds(), 1)
	return nil
}

func addIdle(command *cobra.Command, into *int64, usage string) {
	set := func(typed string) error { return setDuration(into, typed) }
	command.Flags().Var(parsedFlag{"duration", set}, "idle", usage+" (like 90m, 36h or 14d)")
}

type choiceFlag struct {
	into    *string
	choices []string
}

func (f choiceFlag) Type() string { return strings.Join(f.choices, "|") }

func (f choiceFlag) String() string { return *f.into }

func (f choiceFlag) Set(typed string) error {
	if typed = strings.ToLower(typed); !slices.Contains(f.choices, typed) {
		return fmt.Errorf("choose one of %s", strings.Join(f.choices, ", "))
	}
	*f.into = typed
	return nil
}

func addDestination(command *cobra.Command, into *string) {
	*into = "recycle"
	command.Flags().Var(choiceFlag{into, []string{"recycle", "bin", "permanent"}}, "to", "the system's bin, Keeper's bin, or gone for good")
}

// idsOr demands either IDs or a flag that selects, and not both.
func idsOr(flag string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		selects := command.Flags().Changed(flag) && command.Flags().Lookup(flag).Value.String() != "false"
		if selects == (len(args) > 0) {
			return fmt.Errorf("give either IDs or --%s", flag)
		}
		return nil
	}
}

// commandFirst lets any flag stand before its command. Cobra would take the word after an unknown flag for its value.
func commandFirst(args []string) []string {
	probe := new(invocation).root()
	for _, command := range everyCommand(probe)[1:] {
		probe.PersistentFlags().AddFlagSet(command.Flags())
	}
	command, rest, _ := probe.Find(args)
	return append(strings.Fields(nameOf(command)), rest...)
}

// absolute resolves a typed path now, because a queued change runs in another directory.
func absolute(typed string) string {
	if path, err := filepath.Abs(typed); err == nil && typed != "" {
		return path
	}
	return typed
}

// languageFlag takes a language that has locale files.
type languageFlag string

func (l *languageFlag) Set(value string) error {
	if !slices.Contains(wording.Languages, value) {
		return errors.New("--language is en or zh-CN")
	}
	*l = languageFlag(value)
	return nil
}

func (l *languageFlag) String() string { return string(*l) }

func (*languageFlag) Type() string { return "language" }
