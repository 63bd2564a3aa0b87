import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import type { Conversation } from '../../src/shared/backend/types'
import { writeFile } from './sandbox'

const frame = (...lines: string[]) => zstdCompressSync(lines.map((line) => `${line}\n`).join(''))

/** A log's lines. Node decodes one frame at a time. */
export function linesOf(log: string): string[] {
  let text = ''
  for (let rest = readFileSync(log); rest.length > 0;) {
    const { buffer, engine } = zstdDecompressSync(rest, { info: true }) as unknown as Decoded
    text += buffer.toString()
    rest = rest.subarray(engine.bytesWritten)
  }
  return text.trimEnd().split('\n')
}

interface Decoded {
  buffer: Buffer
  engine: { bytesWritten: number }
}

/** Keeper takes a log that it sees growing, even from empty, for a DSH at work. */
export function replace(log: string, content: Buffer | string) {
  writeFileSync(`${log}.new`, content)
  renameSync(`${log}.new`, log)
}

function rewrite(log: string, frames: (header: string, events: string[]) => Buffer[]) {
  const [header, ...events] = linesOf(log)
  replace(log, Buffer.concat(frames(header, events)))
}

/** Faults to put in a compressed log. Only the first stops DSH, and shows in the quick check. */
export const damage = {
  oneFrame: (log: string) => rewrite(log, (header, events) => [frame(header, ...events)]),
  writtenTwice: (log: string) =>
    rewrite(log, (header, events) => [frame(header), frame(...events), frame(...events.slice(-3))]),
  unknownEvent: (log: string) =>
    rewrite(log, (header, events) => [
      frame(header),
      frame(
        ...events,
        JSON.stringify({ type: 'weather/report', seq: JSON.parse(events.at(-1)!).seq + 1, time: Date.now(), data: {} }),
      ),
    ]),
  lostMiddle: (log: string) =>
    rewrite(log, (header, events) => [
      frame(header),
      frame(...events.slice(0, -4)),
      frame(...events.slice(-4, -2)).fill(0xff, 4),
      frame(...events.slice(-2)),
    ]),
}

export function emptyPatchFile(home: string) {
  const path = join(home, 'cordis.patch.yml')
  writeFile(path, '')
  return path
}

/** Conversations that are plain enough to damage, and that nothing protects. */
export const damageable = (all: Conversation[]) =>
  all.filter(
    (one) => one.candidate && !one.favorite && !one.locked && one.title && one.workspace && one.log.endsWith('.zstd'),
  )
