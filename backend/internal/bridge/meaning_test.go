package bridge

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestThePluginReadsEventsAsKeeperDoes(t *testing.T) {
	t.Parallel()
	node, _ := dshtest.Installed(t)
	output, err := exec.Command(node, "testdata/meaning.js", "../dsh/event/testdata/cases.json").CombinedOutput()
	require.NoError(t, err, "%s", output)
}
