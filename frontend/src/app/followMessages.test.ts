import { afterEach, beforeEach, expect, it } from 'vitest'
import { overviewQuery, queryClient } from '../shared/backend/queries'
import type { Plan } from '../shared/backend/types'
import { showApplied } from '../shared/changes/changes'
import { clearToasts, newTry, reportFailure, toasts } from '../shared/controls/toasts'
import { followMessages } from './followMessages'

function setHome(queued: string[], state = 'unbridged', rest = {}) {
  const queue = { items: queued.map((item) => ({ item })), interrupted: 0 }
  queryClient.setQueryData(overviewQuery.queryKey, { queue, host: { state }, bridge: 'absent', problems: [], ...rest })
}

function archive(...items: object[]) {
  const plan = { items: items.map((item) => ({ ...item, files: [] })) } as unknown as Plan
  showApplied({ request: { action: 'archive' }, plan })
}

const texts = () => toasts.get().map(({ text }) => text)
const buttons = () => toasts.get()[0]?.actions?.map(({ label }) => label)

beforeEach(() => followMessages())
afterEach(clearToasts)

it('counts only what is still queued, and goes with the last of it', () => {
  setHome(['a', 'b'])
  archive({ status: 'queued', queueItem: 'a' }, { status: 'queued', queueItem: 'b' })
  expect(texts()).toEqual(['DSH is running, so 2 changes are queued. They apply when DSH exits or connects.'])
  expect(buttons()).toEqual(['Connect to DSH…'])
  setHome(['b'], 'stopped', { bridge: 'current' })
  expect(texts()).toEqual(['1 change is queued. DSH has exited, so it is next.'])
  expect(buttons()).toEqual(['Details'])
  setHome(['another'])
  expect(texts()).toEqual([])
})

it('keeps what was done at once', () => {
  setHome(['a'], 'bridged')
  archive({ status: 'done' }, { status: 'queued', queueItem: 'a' })
  setHome([], 'stopped')
  expect(texts()).toEqual(['Archived 1 conversation.'])
})

it('takes a failure away once its file can be read', () => {
  const problem = { code: 'no-permission', values: { path: 'marks.json' } }
  setHome([], 'stopped', { problems: [problem] })
  reportFailure(problem)
  setHome([], 'bridged', { problems: [problem] })
  expect(texts()).toHaveLength(1)
  setHome([])
  expect(texts()).toEqual([])
})

it('takes a failure away with the next try of the same thing, and of no other', () => {
  newTry('link')('No browser.')
  newTry('copy')
  expect(texts()).toEqual(['No browser.'])
  newTry('link')
  expect(texts()).toEqual([])
})
