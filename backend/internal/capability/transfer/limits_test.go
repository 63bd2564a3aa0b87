package transfer

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

func TestAnExportStopsAtTheLimitsOfAnImport(t *testing.T) {
	dshtest.IsolateUser(t)
	home, err := sample.Build(t.TempDir(), sample.Spec{Conversations: []sample.Conversation{{ID: "a", Snapshots: 2}}})
	require.NoError(t, err)
	view, err := catalog.New(layout.Home{Dir: home}, host.NewDetector(home)).Fresh(t.Context())
	require.NoError(t, err)
	export := func() (string, error) {
		out := filepath.Join(t.TempDir(), "all.zip")
		_, err := export(t.Context(), &change.State{View: view}, ExportRequest{Out: out, WithSnapshots: true}, func(int, int) {})
		return out, err
	}
	whole, err := export()
	require.NoError(t, err)
	read, err := openArchive(whole)
	require.NoError(t, err)
	var size uint64
	for _, member := range read.members {
		size += member.size
	}

	defer func(members int, bytes uint64) { maxMembers, maxTotalBytes = members, bytes }(maxMembers, maxTotalBytes)
	maxMembers, maxTotalBytes = len(read.members), size
	atLimit, err := export()
	require.NoError(t, err)
	_, err = openArchive(atLimit)
	require.NoError(t, err)

	for refusal, lower := range map[string]func(){"import-too-many": func() { maxMembers-- }, "file-too-large": func() { maxTotalBytes-- }} {
		maxMembers, maxTotalBytes = len(read.members), size
		lower()
		out, err := export()
		require.Error(t, err, refusal)
		assert.Equal(t, "export-too-large", wording.Of(err).Code)
		left, _ := os.ReadDir(filepath.Dir(out))
		assert.Empty(t, left)
		_, err = openArchive(whole)
		require.Error(t, err, refusal)
		assert.Equal(t, refusal, wording.Of(err).Code)
	}
}
