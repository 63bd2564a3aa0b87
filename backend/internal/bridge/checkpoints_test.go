//go:build unix

package bridge

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// secondGeneration calls the feature's hooks as DSH 0.2 does, where a shell command is a job too and a question is a
// waterfall. It prints the tools that it takes to change no file.
const secondGeneration = `
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { Host } from './plugin/host/host.js'
import { checkpoints } from './plugin/host/features/checkpoints.js'
import { canChangeFiles } from './plugin/host/checkpoints/tools.js'
import { TimeBudget } from './plugin/host/checkpoints/span.js'
TimeBudget.limit = 120000
const [home] = process.argv.slice(1)
const spans = home + '/keeper/checkpoints/spans/a~003Ab/'
const [hooks, running] = [{}, []]
const session = { id: 'a:b', header: { cwd: '/project' }, snapshotEvents: () => [] }
const agent = { id: session.id, session }
let tell
const jobs = { events: { subscribe: (_, listener) => ((tell = listener), () => {}) }, list: (id) => running.filter(({ owner }) => owner === id) }
const services = { dshHomePath: () => home, jobs, agents: { get: () => agent } }
const ctx = { get: (name) => services[name], effect() {}, on: (name, hook) => (hooks[name] = hook), inject: (_, work) => work(ctx), logger: console }
checkpoints(new Host(ctx))
const tool = (name, callId, work, rootCallId = callId) => hooks['tools/execute']({ name, callId, rootCallId, agent }, work)
const user = () => new Promise((resolve) => setImmediate(resolve, 'answer'))
const job = (type) => {
  if (type === 'registered') running.push({ owner: agent.id, kind: 'bash', status: 'running' })
  else running.pop()
  tell({ type, job: { owner: agent.id } })
}
hooks['session/event'](session, { type: 'turn/start', data: { turn: 7 } })
for (const name of ['read', 'lsp', 'session_search', 'wait_agent']) {
  if (tool(name, 'reads', () => 'at once') !== 'at once') throw new Error(name + ' waited')
}
const endTurn = () => hooks['agent/turn-stopping']({ agent })
const stall = () => writeFileSync(home + '/stall', '')
const goOn = () => rmSync(home + '/stall')
await tool('pwsh', 'answers first', stall)
goOn()
await endTurn()
renameSync(home + '/program.com', home + '/upgraded')
await tool('pwsh', 'upgrade', () => renameSync(home + '/upgraded', home + '/program.com'))
await endTurn()
await tool('pwsh', 'awaited', () => ['registered', 'settled'].forEach(job))
await tool('pwsh', 'fails', () => Promise.reject(new Error('its own'))).catch(({ message }) => message === 'its own' || process.exit(1))
await tool('run_code', 'asks', async () => {
  const answer = await tool('a_plugin', 'asks:1', () => hooks['approval/request']({ agent, callId: 'asks:1' }, user), 'asks')
  if (answer !== (await hooks['user-questions/request']({ agent }, user))) throw new Error('the answer was replaced')
})
hooks['session/event'](session, { type: 'workspace-root/change', data: { cwd: '/worktree' } })
await tool('pwsh', 'promoted', () => job('registered'))
job('settled')
while (!readdirSync(spans).some((name) => /"background":true.*"until"/.test(readFileSync(spans + name, 'utf8')))) await user()
TimeBudget.limit = 50
stall()
await tool('pwsh', 'hangs', goOn)
await endTurn()
const names = readFileSync('plugin/host/checkpoints/tools.js', 'utf8').match(/\w+/g)
console.log([...new Set(names.filter((name) => !canChangeFiles({ name })))].join(' '))
`

func TestTheSecondGenerationsJobsWaitsAndWorktreesGetTheirSpans(t *testing.T) {
	t.Parallel()
	node, _ := dshtest.Installed(t)
	home := layout.Home{Dir: realFolder(t)}
	program := home.Join("program.com")
	answer := fmt.Sprintf(`{"checkpoint":%q,"store":"s"}`, strings.Repeat("1", 64))
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\nwhile [ -e stall ]; do sleep 0.05; done\necho '"+answer+"'\n"), 0o700))
	require.NoError(t, WritePageState(home, PageState{Executable: home.Join("program.exe")}))
	output, err := exec.CommandContext(t.Context(), node, "--input-type=module", "--eval", secondGeneration, home.Dir).CombinedOutput()
	require.NoError(t, err, string(output))

	spans, err := checkpoint.Spans(home, 0, "a:b")
	require.NoError(t, err)
	var told []string
	for _, span := range spans {
		if assert.Equal(t, 7, span.Turn); !span.IsWhole() {
			told = append(told, span.Call+" "+span.Missing.Code)
			continue
		}
		told = append(told, fmt.Sprint(span.Call, " ", filepath.Base(span.Cwd), " ", span.Background))
	}
	assert.Equal(t, []string{
		"answers first project false", "upgrade checkpoint-no-program",
		"awaited project false", "fails project false", "asks project false", "asks project false", "asks project false",
		"promoted worktree false", " worktree true", "hangs checkpoint-late",
	}, told)

	// A tool that the log's reader takes for a command, and the bridge does not, would always be reported as missed.
	quiet := strings.Fields(string(output))
	assert.Greater(t, len(quiet), 30)
	for _, name := range quiet {
		var reader filecalls.Reader
		reader.Add(fmt.Appendf(nil, `{"type":"tool/call","data":{"callId":"c","name":%q}}`, name))
		assert.Empty(t, reader.Shell, name)
	}
}

func TestARejectCannotOvertakeAnAnswerThatWaitsForACheckpoint(t *testing.T) {
	t.Parallel()
	f := startFake(t, "web")
	program := f.home.Join("program")
	answer := fmt.Sprintf(`{"checkpoint":%q,"store":"s"}`, strings.Repeat("1", 64))
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\nsleep 0.7\necho '"+answer+"'\n"), 0o700))
	require.NoError(t, WritePageState(f.home, PageState{Executable: program}))
	heard := listen(t, f.home)
	f.do(`[dsh.store('a'), await dsh.resume('a'), dsh.approvals.beginTurn('a')]`)
	f.do(`void dsh.ctx.waterfall('tools/execute', {name: 'pwsh', callId: 'c', rootCallId: 'c', agent: dsh.resident.get('a')},
		() => dsh.approvals.request('a', 'c'))`)
	wait := heard.take(t, Approval, "a").Wait
	f.do(`dsh.answers.get('a')('allowed-once')`)
	requireRefused(t, f.Reject(t.Context(), wait), "wait-allowed")
	assert.Equal(t, []string{"allowed-once c"}, f.steps())
}
