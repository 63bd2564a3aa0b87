package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

// inProject runs commands in the workspace of a conversation of which only the log tells.
func inProject(t *testing.T) (s shell, project string) {
	project = filepath.Join(homeWithFiles(t), "project")
	t.Chdir(project)
	return shell{t, os.Getenv("DSH_HOME")}, project
}

func TestChangesAndAFilesVersionsComeFromTheLogAlone(t *testing.T) {
	s, project := inProject(t)
	before := dshtest.Checksums(t, project)
	assert.JSONEq(t, `[["mine.txt","modified",[1]],["one,1.txt","added",[1]],["two.txt","added",[1]]]`, s.json("changes a", "files.#.[name,change,turns]").Raw)
	assert.FileExists(t, s.json("changes a --turn 1", "files.0.path").Str)
	assert.JSONEq(t, `[{"turn":1,"files":3}]`, s.json("changes a --by-turn", "turns").Raw)
	_, stdout, _ := s.run("changes a --diff")
	assert.Contains(t, stdout, "--- /dev/null\n+++ b/two.txt\n@@")

	versions := s.json("file history mine.txt", "versions")
	assert.JSONEq(t, `[["a",1,true],[null,null,false]]`, versions.Get("#.[id,turn,current]").Raw)
	assert.Positive(t, versions.Get("1.at").Int())
	assert.Positive(t, versions.Get("1.bytes").Int())
	_, stdout, _ = runOn(Desktop{}, "__complete file restore mine.txt --version=")
	assert.Contains(t, stdout, versions.Get("1.version").Str)

	restore := "file restore mine.txt --version "
	assert.Equal(t, "planned", s.json(restore+versions.Get("1.version").Str, "items.0.status").Str)
	assert.Equal(t, before, dshtest.Checksums(t, project))
	s.json(restore+versions.Get("1.version").Str+" --yes", "")
	assert.NotEqual(t, before, dshtest.Checksums(t, project))
	s.json(restore+versions.Get("0.version").Str+" --yes", "")
	assert.Equal(t, before, dshtest.Checksums(t, project))
	assert.Equal(t, "[]", s.json("file history unknown.txt", "versions").Raw)
}

func TestAWithdrawalTakesTheFilesOnlyWhenAskedAndARedoBringsThemBack(t *testing.T) {
	s, project := inProject(t)
	before := dshtest.Checksums(t, project)
	assert.Equal(t, "[]", s.json("rewind a --turn 1 --only", "items.0.files").Raw)
	assert.Equal(t, `["done","done","done"]`, s.json("rewind a --turn 1 --only --with-files --yes", "items.0.files.#.status").Raw)
	assert.NoFileExists(t, "two.txt")
	assert.NotEqual(t, before["mine.txt"], dshtest.Checksums(t, project)["mine.txt"])

	assert.JSONEq(t, `["done",null]`, s.json("redo a --files-only --yes", "items.0.[status,newId]").Raw)
	require.Equal(t, before, dshtest.Checksums(t, project))
}

func TestHistoryCommandsNameWhatIsWrong(t *testing.T) {
	s, _ := inProject(t)
	for line, says := range map[string]string{
		"changes a --turn 0": "counts from 1", "changes a --turn 7": "no turn 7", "changes nobody": "nobody", "file history .": "is a folder",
		"file restore mine.txt": `"version"`, "file restore mine.txt --version 1 --yes": "no version", "redo a --yes": "not been rewound",
		"redo a --turn 1": "Turn 1 has not",
	} {
		status, stdout, stderr := s.run(line)
		assert.NotZero(t, status, line)
		assert.Contains(t, stdout+stderr, says, line)
	}
}
