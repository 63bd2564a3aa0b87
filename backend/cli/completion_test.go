package cli

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// tab asks as a shell's script does, and gives the candidates with their descriptions.
func (s shell) tab(line string) []string {
	var out, errs bytes.Buffer
	require.Zero(s.t, Desktop{}.Run(slices.Concat([]string{"__complete", "--home", s.home}, strings.Split(line, " ")), &out, &errs))
	assert.Empty(s.t, errs.String())
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	return lines[:len(lines)-1]
}

func (s shell) words(line string) (words []string) {
	for _, candidate := range s.tab(line) {
		word, _, _ := strings.Cut(candidate, "\t")
		words = append(words, word)
	}
	return words
}

func TestTabCompletesWhatEachCommandTakes(t *testing.T) {
	s := newShell(t)
	s.json("delete aa2 --to bin --yes", "")
	entry, workspace := s.json("bin list", "entries.0.entry").Str, s.json("list --archived", "conversations.0.workspace").Str
	before := dshtest.Checksums(t, s.home)
	for line, want := range map[string][]string{
		"archive ":               {"loose", "session-aa1"},
		"archive aa1 ":           {"loose"},
		"delete a":               {"aa1"},
		"unarchive --yes ":       {"session-old"},
		"show session-a":         {"session-aa1", "session-aa2"},
		"show aa1 ":              nil,
		"bin restore ":           {entry},
		"snapshots clean ":       {"session-aa1"},
		"clean ":                 {"loose"},
		"list --workspace ":      {workspace},
		"config set deleteTo ":   {"recycle", "bin"},
		"config set alertSound ": {"true", "false"},
		"delete --to ":           {"recycle", "bin", "permanent"},
		"usage --by ":            {"day", "month", "workspace", "model", "conversation"},
		"handover --language ":   {"en", "zh-CN"},
	} {
		assert.ElementsMatch(t, want, s.words(line), line)
	}
	assert.Len(t, s.words("config get "), len(s.json("config get", "@this").Map()))
	assert.Equal(t, before, dshtest.Checksums(t, s.home))
	assert.Empty(t, shell{t, "no/such/home"}.tab("archive "))
}

func TestEveryCommandThatTakesAnIDCompletesIt(t *testing.T) {
	for _, command := range everyCommand(wholeTree()) {
		// The plugins' offers are few, and are usually taken all at once.
		if strings.Contains(command.Use, "ID") && nameOf(command) != "plugins import" {
			assert.NotNil(t, command.ValidArgsFunction, nameOf(command))
		}
	}
}

func TestTabOffersNothingThatAShellCouldRun(t *testing.T) {
	dshtest.IsolateUser(t)
	home, err := sample.Build(t.TempDir(), sample.Spec{Workspaces: []string{"a$(b);c"}, Conversations: []sample.Conversation{
		{ID: "plain", Title: "销售 $(touch x) `y`\x1b[2J\n:0\t'z\" \u202e*"}, {ID: "id$(touch)"}, {ID: "--yes"}, {ID: "_activeHelp_"},
	}})
	require.NoError(t, err)
	s := shell{t, home}
	require.EqualValues(t, 4, s.json("list", "conversations.#").Int())
	assert.Equal(t, []string{"plain\t销售 touch x y 2J 0 z"}, s.tab("delete "))
	offered := s.tab("list --workspace ")
	require.Len(t, offered, 1)
	assert.Regexp(t, `^[\w-]+\ta b c$`, offered[0])
}

func TestEachShellGetsItsScript(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish", "powershell"} {
		status, script, _ := runOn(Desktop{}, "completion "+name)
		assert.Zero(t, status)
		assert.Contains(t, script, "# "+name+" completion")
	}
}
