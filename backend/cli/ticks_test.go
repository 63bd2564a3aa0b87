package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// homeWithFiles has a conversation that made two files and edited a third. It gives the workspaces' parent.
func homeWithFiles(t *testing.T) (workspaces string) {
	dshtest.IsolateUser(t)
	home, err := sample.Build(t.TempDir(), sample.Spec{
		Workspaces:    []string{"project", "other"},
		Conversations: []sample.Conversation{{ID: "a", Creates: []string{"one,1.txt", "two.txt"}, Edits: []string{"mine.txt"}}},
	})
	require.NoError(t, err)
	t.Setenv("DSH_HOME", home)
	workspaces = filepath.Join(filepath.Dir(home), "workspaces")
	t.Chdir(workspaces)
	return workspaces
}

func TestFileTicksExactlyTheNamedFiles(t *testing.T) {
	for _, command := range []string{"delete a --with-files --to bin", "delete a --to bin", "move a --to other", "rewind a --turn 1"} {
		t.Run(command, func(t *testing.T) {
			project := filepath.Join(homeWithFiles(t), "project")
			before := dshtest.Checksums(t, project)
			// One path is from the current folder, and one from the workspace.
			line := command + " --file project/one,1.txt --file mine.txt"
			status, _, stderr := runOn(Desktop{}, line)
			require.Zero(t, status, stderr)
			require.Equal(t, before, dshtest.Checksums(t, project))

			status, stdout, stderr := runOn(Desktop{}, line+" --yes")
			require.Zero(t, status, stdout+stderr)
			after := dshtest.Checksums(t, project)
			assert.Equal(t, before["two.txt"], after["two.txt"])
			assert.NotContains(t, after, "one,1.txt")
			assert.NotEqual(t, before["mine.txt"], after["mine.txt"])
		})
	}
}

func TestAFileThatIsNotListedChangesNothing(t *testing.T) {
	root := filepath.Dir(homeWithFiles(t))
	before := dshtest.Checksums(t, root)
	status, _, stderr := runOn(Desktop{}, "delete a --with-files --to permanent --file two.txt --file typo.txt --yes")
	assert.Equal(t, exitError, status)
	assert.Contains(t, stderr, "typo.txt is not among the files")
	status, _, _ = runOn(Desktop{}, "move a --to other --no-files --file two.txt --yes")
	assert.Equal(t, exitUsage, status)
	assert.Equal(t, before, dshtest.Checksums(t, root))
}
