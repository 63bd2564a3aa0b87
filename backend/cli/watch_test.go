package cli

import (
	"bufio"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestWatchPrintsReadyThenAlertsAndEndsWithItsReader(t *testing.T) {
	s := newShell(t)
	dsh := dshtest.Start(t, s.home)
	output, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() { status <- Desktop{}.Run([]string{"--home", s.home, "watch", "--json"}, stdout, io.Discard) }()
	lines := bufio.NewScanner(output)
	require.True(t, lines.Scan())
	assert.JSONEq(t, `{"kind":"ready"}`, lines.Text())

	dsh.Model().Next(dshtest.Failure("Out of credit"))
	dsh.Say("loose", "Hello")
	require.True(t, lines.Scan())
	assert.JSONEq(t, `{"kind":"error","id":"loose","title":"About loose"}`, gjson.Get(lines.Text(), "{kind,id,title}").Raw)
	assert.Positive(t, gjson.Get(lines.Text(), "at").Int())

	require.NoError(t, output.Close())
	dsh.Say("loose", "Again")
	assert.Zero(t, <-status)
}

func TestTheBridgeIsPreviewedInstalledAndRemovedAsOneItem(t *testing.T) {
	s := newShell(t)
	_, preview, _ := s.run("bridge install")
	assert.Contains(t, preview, s.json("bridge install", "items.0.text").Str)
	assert.NoFileExists(t, s.home+"/cordis.patch.yml")
	for _, line := range []string{"bridge install --yes", "bridge install --yes", "bridge remove --yes", "bridge remove --yes"} {
		assert.Equal(t, `[{"id":"bridge","status":"done"}]`, s.json(line, "items.#.{id,status}").Raw, line)
	}
	assert.NoFileExists(t, s.home+"/cordis.patch.yml")
}
