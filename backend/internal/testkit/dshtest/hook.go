package dshtest

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

// hookDriver loads the bridge's snapshot feature alone, and calls its hooks in the order that DSH does.
const hookDriver = `
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
const [plugin, home, id] = process.argv.slice(1)
const { Host } = await import(pathToFileURL(plugin + '/host/host.js'))
const { snapshots } = await import(pathToFileURL(plugin + '/host/features/snapshots.js'))
const hooks = {}
const services = { dshHomePath: () => home }
snapshots(new Host({ get: (name) => services[name], effect() {}, on: (name, hook) => (hooks[name] = hook) }))
const session = { id }
for (const { Turn, Seq, Time, CallID, Path, Content } of JSON.parse(readFileSync(0, 'utf8'))) {
  hooks['session/event'](session, { type: 'tool/call', seq: Seq, time: Time, data: { turn: Turn, callId: CallID } })
  const run = { name: Content === null ? 'apply_patch' : 'write', callId: CallID, agent: { session } }
  const [intent, result] = [{}, { isError: false }]
  const passedOn = await hooks['tools/execute'](run, async () => {
    const hook = hooks[Content === null ? 'fs/delete-intent' : 'fs/write-intent']
    if ((await hook({ displayPath: Path }, run, () => intent)) !== intent) throw new Error('the intent was replaced')
    if (Content === null) rmSync(Path)
    else writeFileSync(Path, Buffer.from(Content, 'base64'))
    return result
  })
  if (passedOn !== result) throw new Error('the result was replaced')
  hooks['session/event'](session, { type: 'turn/end', data: {} })
}
`

// HookedWrite is a tool's write, or with no Content its deletion.
type HookedWrite struct {
	Turn      int
	Seq, Time int64
	CallID    string
	Path      string
	Content   []byte
}

// WriteThroughHooks changes files between the bridge's snapshot hooks, with no DSH, which refuses to write some files.
// It fails the test if a hook throws, leaves a rejection behind, prints, or alters what DSH would pass through it.
func WriteThroughHooks(t testing.TB, home, id string, writes ...HookedWrite) {
	t.Helper()
	node, _ := Installed(t)
	input, err := json.Marshal(writes)
	require.NoError(t, err)
	plugin := inCheckout(t, "backend/internal/bridge/plugin")
	command := exec.CommandContext(t.Context(), node, "--input-type=module", "--eval", hookDriver, plugin, home, id)
	command.Stdin = bytes.NewReader(input)
	output, err := command.CombinedOutput()
	require.NoError(t, err, string(output))
	require.Empty(t, string(output))
}
