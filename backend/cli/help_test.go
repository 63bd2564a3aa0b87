package cli

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func wholeTree() *cobra.Command {
	in := &invocation{}
	root := in.root()
	root.SetOut(io.Discard)
	in.addCompletion(root)
	addHelp(root)
	return root
}

// parse checks a line's flags and arguments as a run does, and gives the command that would then have worked.
func parse(line string) (string, error) {
	words := csv.NewReader(strings.NewReader(regexp.MustCompile(` [>|] .*`).ReplaceAllString(line, "")))
	words.Comma = ' '
	args, err := words.Read()
	if err != nil {
		return "", err
	}
	root := wholeTree()
	for _, command := range everyCommand(root) {
		if command == root || !command.HasSubCommands() {
			command.RunE = func(*cobra.Command, []string) error { return nil }
		}
	}
	root.SetArgs(commandFirst(args))
	command, err := root.ExecuteC()
	return nameOf(command), err
}

func TestEveryCommandsHelpHasExamplesThatParse(t *testing.T) {
	shown := regexp.MustCompile(`(?s)\nExamples:\n(.*?)\n\n`)
	for _, command := range everyCommand(wholeTree()) {
		name := nameOf(command)
		_, help, _ := runOn(Desktop{}, name+" --help")
		require.Regexp(t, shown, help, name)
		lines := regexp.MustCompile(`(?m)^  dsh-keeper (.*)$`).FindAllStringSubmatch(shown.FindStringSubmatch(help)[1], -1)
		assert.NotEmpty(t, lines, name)
		for _, line := range lines {
			reached, err := parse(line[1])
			assert.NoError(t, err, line[0])
			assert.True(t, strings.HasPrefix(reached, name), "%s is no example of %s", line[0], name)
		}
	}
	for _, wrong := range []string{"archive --idel 3d", "archive", "move aa1", "bin", "handover a --language fr"} {
		_, err := parse(wrong)
		assert.Error(t, err, wrong)
	}
}

func TestAMistakeIsAnsweredWithTheRightForm(t *testing.T) {
	for line, want := range map[string]string{
		"serch": "Did you mean search?", "bin restor": "Did you mean restore?", "version": "Did you mean --version?",
		"bin": "empty, list, purge, restore", "relink a": "Usage: dsh-keeper relink OLD NEW",
		"list aa1": `list takes no arguments, and was given "aa1"`, "completion tcsh": `unknown command "tcsh"`,
	} {
		status, _, stderr := runOn(Desktop{}, line)
		assert.Equal(t, exitUsage, status, line)
		assert.Contains(t, stderr, want, line)
	}
}

func TestResultsSayWhatComesNext(t *testing.T) {
	s := newShell(t)
	for line, want := range map[string]string{
		"check": "'dsh-keeper clean'", "delete aa1 --to permanent": "gone for good", "delete aa2 --to bin --yes": "bin restore ID",
		"host --home no/such/home": "--demo",
	} {
		_, stdout, stderr := s.run(line)
		assert.Contains(t, stdout+stderr, want, line)
	}
}
