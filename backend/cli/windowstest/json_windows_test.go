package windowstest

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (h home) command(args ...string) *exec.Cmd {
	return exec.CommandContext(h.t.Context(), os.Getenv("KEEPER_TEST_PROGRAM"), append([]string{"--json", "--home", h.typed}, args...)...)
}

func TestPipedJSONIsASCIIAndDecodesToTheSameText(t *testing.T) {
	const title = "销售数据 😀"
	h := homeOf(t, talk{ID: "a", Title: title})
	for _, args := range [][]string{{"list"}, {"show", "a"}, {"handover", "a"}, {"delete", "a"}} {
		output, err := h.command(args...).Output()
		require.NoError(t, err, args)
		assert.NotRegexp(t, `[^[:ascii:]]`, string(output), args)
		var value any
		require.NoError(t, json.Unmarshal(output, &value), args)
		decoded, err := json.Marshal(value)
		require.NoError(t, err)
		assert.Contains(t, string(decoded), title, args)
	}
	markdown, err := h.command("show", "a", "--markdown").Output()
	require.NoError(t, err)
	assert.Contains(t, string(markdown), title)

	watch := h.command("watch")
	stream, err := watch.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, watch.Start())
	defer func() { _, _ = watch.Process.Kill(), watch.Wait() }()
	line, err := bufio.NewReader(stream).ReadString('\n')
	require.NoError(t, err)
	assert.JSONEq(t, `{"kind":"ready"}`, line, "a stream's line is not held back")
}
