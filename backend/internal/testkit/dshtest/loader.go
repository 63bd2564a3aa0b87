package dshtest

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const loadAll = `
import { Context } from '@deepseek-ai/cordis'
import Sessions from '@deepseek-ai/dsh-session'
import Store from '@deepseek-ai/dsh-session-persistence-jsonl'
const context = new Context()
await context.plugin(Sessions)
await context.plugin(Store, { root: process.argv[1] })
const refusals = {}
for (const { id } of await context.sessionPersistence.list()) {
  refusals[id] = await context.sessionPersistence.inspect(id).then(() => '', String)
}
process.stdout.write(JSON.stringify(refusals), () => process.exit())
`

// Refusals runs DSH's own loader, and nothing else of DSH, on every log in a sessions folder. It gives the error for
// each id, which is empty for a log that loads.
func Refusals(t testing.TB, sessions string) (byID map[string]string) {
	t.Helper()
	node, install := Installed(t)
	command := exec.CommandContext(t.Context(), node, "--input-type=module", "--eval", loadAll, sessions)
	var problems strings.Builder
	command.Dir, command.Stderr = install, &problems
	output, err := command.Output()
	require.NoError(t, err, problems.String())
	require.NoError(t, json.Unmarshal(output, &byID))
	return byID
}
