import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect } from '@playwright/test'
import { builtProgram, freePort, nodeFlags, testKit } from './processes'
import type { Sandbox } from './sandbox'

const unusedPlugins = join(testKit, 'unused.patch.yml')

const command = {
  command: 'true',
  description: 'Run a command that needs approval',
  sandbox_permissions: 'danger-full-access',
  justification: 'The test wants an approval request.',
}

type Reply = string | { name: string; input: object }

/** Gives the mock model's reply to a request's body: text, or a tool to call. */
export type Answer = (request: string) => Reply | Promise<Reply>

function chunksOf(reply: Reply) {
  const isText = typeof reply === 'string'
  const call = !isText && { name: reply.name, arguments: JSON.stringify(reply.input) }
  const toolCall = { index: 0, id: randomUUID(), type: 'function', function: call }
  return [
    { choices: [{ index: 0, delta: isText ? { content: reply } : { tool_calls: [toolCall] } }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: isText ? 'stop' : 'tool_calls' }],
      usage: { prompt_tokens: 1, completion_tokens: 1 },
    },
  ]
}

/** A mock model that writes no titles. */
async function startModel(answer: Answer): Promise<string> {
  const server = createServer(async (request, response) => {
    const body = await text(request)
    if (!JSON.parse(body).tools?.length) return void response.writeHead(400).end()
    const chunks = chunksOf(await answer(body))
    response.writeHead(200, { 'Content-Type': 'text/event-stream' })
    response.end(
      [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`).join(''),
    )
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

/** Boots real DSH on the sandbox's home. It ends with the sandbox. By default its model asks for an approval. */
export async function startDsh(sandbox: Sandbox, answer: Answer = () => ({ name: 'bash', input: command })) {
  const [model, port] = await Promise.all([startModel(answer), freePort()])
  const install = builtProgram('KEEPER_TEST_DSH')
  const script = join(install, 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')
  const forNode = [...nodeFlags, `--snapshot-blob=${builtProgram('KEEPER_TEST_SNAPSHOT')}`]
  const args = [...forNode, script, 'web', '--patch', unusedPlugins, '--no-open', '--port', String(port)]
  const dsh = sandbox.start(builtProgram('KEEPER_TEST_NODE'), args, {
    DSH_HOME: sandbox.home,
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'mock',
    DEEPSEEK_BASE_URL: model,
    DEEPSEEK_SEARCH_BASE_URL: model,
  })
  for (const stream of [dsh.stdout, dsh.stderr]) stream.on('data', (output) => (sandbox.output += output))

  const url = `http://127.0.0.1:${port}`
  async function call(method: string, payload: object = {}) {
    const body = JSON.stringify({ type: 'client-request', rpcId: 'test', method, payload })
    const response = await fetch(`${url}/api/${method}`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body,
    })
    const { result } = await response.json()
    if (!result.ok) throw new Error(`${method}: ${result.error.message}`)
    return result.value
  }
  await expect(() => call('workspace.list')).toPass({ intervals: [200], timeout: 90_000 })

  /** Starts a conversation, whose title is its prompt, and which waits for an approval. */
  async function begin(prompt: string): Promise<string> {
    const { sessionId } = await call('session.create', { cwd: sandbox.user })
    await call('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text: prompt }] })
    return sessionId
  }
  return { url, call, begin }
}
