package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// The values of Target.Dialog.
var (
	messageDialogs = []string{"undo", "edit", "withdraw"}
	dialogs        = slices.Concat(messageDialogs, []string{"changes", "delete", "move", "handover", "export", "unlock"})
)

// addFlags adds --open, and the hidden flags with which DSH's page says more.
func (t *Target) addFlags(root *cobra.Command) {
	flags := root.Flags()
	flags.StringVar(&t.Conversation, "open", "", "show the conversation with this whole `id`")
	flags.StringVar(&t.Panel, "panel", "", "")
	flags.StringVar(&t.Dialog, "dialog", "", "")
	flags.StringVar(&t.Message, "message", "", "")
	flags.IntVar(&t.Turn, "turn", 0, "")
	flags.BoolVar(&t.FromDSH, "from-dsh", false, "")
	flags.BoolVar(&t.TestAlert, "test-alert", false, "")
	for _, name := range []string{"panel", "dialog", "message", "turn", "from-dsh", "test-alert"} {
		_ = flags.MarkHidden(name)
	}
}

func (t *Target) check() error {
	switch {
	case t.Dialog != "" && !slices.Contains(dialogs, t.Dialog):
		return fmt.Errorf("--dialog is one of %s", strings.Join(dialogs, ", "))
	case t.Dialog != "" && t.Conversation == "":
		return errors.New("--dialog needs --open")
	case slices.Contains(messageDialogs, t.Dialog) != (t.Message != ""):
		return fmt.Errorf("--message goes with --dialog %s", strings.Join(messageDialogs, ", "))
	case t.Turn < 0 || t.Turn > 0 && t.Dialog != "changes":
		return errors.New("--turn counts from 1, and goes with --dialog changes")
	}
	return nil
}
