package keeper_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestARedoGivesRealDSHsModelTheRewoundTurnsBack(t *testing.T) {
	t.Parallel()
	f, folder := openHome(t, tempDir(t)), tempDir(t)
	dsh := f.startBridgedDSH()
	id, made := dsh.CreateSession(dshtest.NewSession{WorkspaceID: dsh.CreateWorkspace(folder)}), filepath.Join(folder, "made")
	onDisk := func(turns int) {
		dsh.Await("the turns on disk", func() bool { return strings.Count(f.lines(id), `"turn/end"`) == turns })
	}
	redo := func(request rewind.RedoRequest) string {
		request.IDs = []string{id}
		tracked := request.Tracked()
		plan, err := f.Service.Apply(t.Context(), tracked, nil)
		require.NoError(t, err)
		require.Equal(t, change.Done, plan.Items[0].Status, plan.Items[0].Why)
		require.NoError(t, f.Refresh(t.Context()))
		return *tracked.NewID()
	}
	converse(dsh, id, "1")
	converse(dsh, id, "2", put("made", "by turn 2"))
	converse(dsh, id, "3")
	onDisk(3)
	f.do(rewindTo(id, 2))
	require.NoFileExists(t, made)

	first := redo(rewind.RedoRequest{Ticks: change.Ticks{WithFiles: true}})
	assert.Equal(t, "by turn 2", f.read(made))
	assert.Equal(t, f.row(id).Workspace, f.row(first).Workspace)
	assert.Equal(t, *f.row(id).Title+" (1)", *f.row(first).Title)
	assert.Equal(t, "ASK-1 SAY-1 ASK-2 SAY-2 ASK-3 SAY-3", remembered(t, dsh, first))
	assert.Equal(t, "ASK-1 SAY-1", remembered(t, dsh, id))
	assert.Equal(t, "added [2] [tool] {1 0}", f.changed(first, 0)["made"])

	dsh.Command(id, "/permission read-only")
	converse(dsh, id, "5")
	onDisk(5)
	f.do(asked{Action: "rewind", IDs: []string{id}, Rewind: &rewind.Options{Turn: 5, Only: true}})
	last, earlier := redo(rewind.RedoRequest{}), redo(rewind.RedoRequest{Turn: 3})
	assert.Contains(t, f.lines(earlier), `"read-only"`, "a permission that was taken away does not come back")

	dsh.Stop()
	dsh = f.startDSH()
	assert.Equal(t, "ASK-1 SAY-1 ASK-5 SAY-5", remembered(t, dsh, last))
	assert.Equal(t, "ASK-1 SAY-1 ASK-2 SAY-2 ASK-3 SAY-3", remembered(t, dsh, earlier))
}
