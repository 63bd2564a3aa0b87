// Holds the plugin's decisions against the table of cases that the first argument names.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { answeredCall, inheritedCount } from '../plugin/host/meaning.js'
import { isMarker, rewoundRows } from '../plugin/host/rewound.js'

const { lines, forks } = JSON.parse(readFileSync(process.argv[2], 'utf8'))
assert.ok(lines.some(({ marker }) => marker) && lines.some(({ answers }) => answers) && forks.length > 0)
for (const { name, event, marker = false, answers } of lines) {
  assert.equal(isMarker(event), marker, name)
  if (answers) assert.equal(answeredCall(event), answers, name)
}

// DSH 0.2 draws a late answer as a row of its own kind.
const [answer, marker] = ['a late answer', 'a marker'].map((wanted) => lines.find(({ name }) => name === wanted).event)
const rewound = [
  { ...answer, seq: 1 },
  { ...marker, seq: 2, surfaceOp: { startSeq: 1, endSeq: 1 } },
]
assert.deepEqual(rewoundRows(rewound), ['19:user-question-replym1'])

for (const { name, header, events, inherited } of forks) assert.equal(inheritedCount(header, events), inherited, name)
