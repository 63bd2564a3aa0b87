import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { delimiter, join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'

export const testKit = join(import.meta.dirname, '../../../backend/internal/testkit/dshtest')
export const nodeFlags = readFileSync(join(testKit, 'node.flags'), 'utf8').match(/^--\S+/gm) ?? []

export function findProgram(...names: string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? []
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  if (!found) throw new Error(`${names[0]} is not installed. \`go run ./build/task tools\` installs it.`)
  return found
}

export function builtProgram(
  variable: `KEEPER_${'DEV_BINARY' | 'SAMPLE_BINARY' | `TEST_${'NODE' | 'DSH' | 'SNAPSHOT'}`}`,
): string {
  const path = process.env[variable]
  if (!path) throw new Error(`${variable} is not set. Run these tests with \`go run ./build/task e2e\`.`)
  return path
}

export async function firstLine(output: Readable): Promise<string> {
  for await (const line of createInterface(output)) return line
  throw new Error('The program ended without a word.')
}

export async function stop(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM') {
  if (child.exitCode !== null || child.signalCode !== null) return
  child.kill(signal)
  await once(child, 'exit')
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await new Promise((closed) => server.close(closed))
  return port
}
