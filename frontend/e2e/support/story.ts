import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { Log, text } from './log'
import type { Sandbox } from './sandbox'

const digest = 'a'.repeat(64)
const reply = `## What changed

The importer now **skips blank rows**, as the [format guide](https://example.com/guide) asks.

\`\`\`go
if row.IsBlank() { continue }
\`\`\`

| Case | Rows |
|---|---|
| Blank | 0 |

<img src="x" id="raw"> ![chart](https://example.com/chart.png) [run](javascript:void(0))`

/** A conversation with one of everything that the viewer draws. */
export function writeStory(sandbox: Sandbox) {
  const image = join(import.meta.dirname, '../../../backend/tray/desktop/icons/app.png')
  cpSync(image, join(sandbox.home, 'attachments', 'v1', 'objects', 'aa', digest))
  const log = new Log(sandbox, 'story')
    .turn(text('Fix the importer'), {
      type: 'image',
      attachment: { attachmentId: `sha256:${digest}`, name: 'shot.png' },
    })
    .event('session/title', { title: 'CSV importer' })
    .user('runtime-context', text('Injected policy'))
    .reply({ type: 'reasoning', text: 'Private thoughts' })
    .call('edit', { file_path: 'import.go', old_string: 'read(all)', new_string: 'read(filled)' }, 'Tool output')
    .user('user', text('Keep the header'))
    .reply(text(reply))
    .end()
    .turn(text('Delete everything'))
    .reply(text('It is all gone.'))
    .end()
    .rewindLastTurn()
    .turn(text('Have it reviewed'))
    .end({ kind: 'error', error: { message: 'The model is overloaded.' } })
    .flush()
  new Log(sandbox, 'reviewer', { origin: 'subagent', parentSession: 'story' })
    .turn(text('Review the importer'))
    .event('session/title', { title: 'Review' })
    .end()
    .flush()
  return log
}
