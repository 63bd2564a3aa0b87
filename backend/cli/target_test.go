package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALaunchNamesItsDialogWholeOrNotAtAll(t *testing.T) {
	run := func(line string) (target Target, complaint string) {
		var stderr strings.Builder
		Desktop{OpenWindow: func(launch Launch) error {
			target = launch.Target
			return nil
		}}.Run(strings.Fields(line), io.Discard, &stderr)
		return target, stderr.String()
	}
	for line, want := range map[string]Target{
		"--from-dsh --open a --dialog edit --message=list": {Conversation: "a", Dialog: "edit", Message: "list", FromDSH: true},
		"--open a --dialog changes --turn=3":               {Conversation: "a", Dialog: "changes", Turn: 3},
		"--open a --dialog delete":                         {Conversation: "a", Dialog: "delete"},
		"--open a --dialog unlock":                         {Conversation: "a", Dialog: "unlock"},
		"--from-dsh --panel bin":                           {Panel: "bin", FromDSH: true},
		"--from-dsh --test-alert":                          {TestAlert: true, FromDSH: true},
	} {
		target, complaint := run(line)
		assert.Equal(t, want, target, complaint)
	}
	for line, want := range map[string]string{
		"--open a --dialog purge":         "--dialog is one of",
		"--dialog delete":                 "--dialog needs --open",
		"--open a --dialog undo":          "--message goes with",
		"--open a --dialog move --turn 2": "--turn counts from 1",
		"--open a --dialog delete --yes":  "--yes",
	} {
		target, complaint := run(line)
		assert.Zero(t, target, line)
		assert.Contains(t, complaint, want)
	}
}
