import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { clearToasts, endToast, toasts } from '../controls/toasts'
import { applyWithResults, applyWithUndo, review, stage } from './changes'

const api = vi.hoisted(() => ({ Apply: vi.fn(), EndUndo: vi.fn() }))
vi.mock('../backend/api', async (original) => ({ ...(await original()), App: { Archive: api.Apply }, Changes: api }))

const UNDO_MS = 60_000
const request = { action: 'archive' as const, ids: ['a'] }
const undo = { action: 'unarchive', ids: ['a'], repin: ['a'] }
const result = (...statuses: string[]) => ({
  items: statuses.map((status) => ({ status })),
  undo,
  undoUntil: Date.now() + UNDO_MS,
})

beforeEach(() => {
  vi.useFakeTimers()
  api.Apply.mockReset().mockImplementation(async () => result('done'))
  api.EndUndo.mockReset().mockResolvedValue(undefined)
})

afterEach(() => {
  clearToasts()
  vi.useRealTimers()
})

it('sends no request when nothing is ticked', async () => {
  await applyWithUndo({ action: 'archive', ids: [], idleMs: 1 })
  await applyWithResults({ action: 'restore', ids: [] })
  review({ action: 'delete', ids: [], archived: true })
  expect(api.Apply).not.toHaveBeenCalled()
  expect(stage.get()).toBeNull()
})

it('ends the offer of Undo at its deadline', async () => {
  await applyWithUndo(request)
  await vi.advanceTimersByTimeAsync(UNDO_MS - 1)
  expect(toasts.get()).toHaveLength(1)
  await vi.advanceTimersByTimeAsync(1)
  expect(toasts.get()).toEqual([])
  expect(api.EndUndo).toHaveBeenCalledOnce()
})

it("does not let a dismissed offer's deadline end the next offer", async () => {
  await applyWithUndo(request)
  endToast(toasts.get()[0])
  await vi.advanceTimersByTimeAsync(UNDO_MS / 2)
  await applyWithUndo(request)
  await vi.advanceTimersByTimeAsync(UNDO_MS / 2)
  expect(api.EndUndo).toHaveBeenCalledOnce()
  expect(toasts.get()).toHaveLength(1)
})

it('lets the earlier offer end before the next change begins', async () => {
  await applyWithUndo(request)
  api.EndUndo.mockImplementation(() => new Promise((finish) => setTimeout(finish, 100)))
  const second = applyWithUndo(request)
  await vi.advanceTimersByTimeAsync(99)
  expect(api.Apply).toHaveBeenCalledOnce()
  await vi.advanceTimersByTimeAsync(1)
  await second
  expect(api.Apply).toHaveBeenCalledTimes(2)
})

it("lets an unarchive take the earlier offer's snapshots before that offer ends", async () => {
  await applyWithUndo(request)
  await applyWithUndo(undo)
  expect(api.EndUndo).toHaveBeenCalledOnce()
  expect(api.EndUndo.mock.invocationCallOrder[0]).toBeGreaterThan(api.Apply.mock.invocationCallOrder[1]!)
})

it('shows progress only for slow work', async () => {
  api.Apply.mockImplementation(() => new Promise((finish) => setTimeout(finish, 2000, result('done'))))
  const change = applyWithUndo(request)
  await vi.advanceTimersByTimeAsync(100)
  expect(stage.get()).toBeNull()
  await vi.advanceTimersByTimeAsync(1000)
  expect(stage.get()?.name).toBe('running')
  await vi.advanceTimersByTimeAsync(1000)
  await change
  expect(stage.get()).toBeNull()
})

it('owns up to the items that were not changed', async () => {
  api.Apply.mockResolvedValue(result('done', 'skipped', 'failed'))
  await applyWithUndo(request)
  const [toast] = toasts.get()
  expect(toast.text).toBe('Archived 1 conversation. 2 were not changed.')
  toast.actions?.find(({ label }) => label === 'Details')?.run()
  expect(stage.get()?.name).toBe('result')
})

it('asks before an archive that may cost a worktree, and offers Undo for the others', async () => {
  const needsConsent = { id: 'b', status: 'skipped', needsConsent: true }
  api.Apply.mockResolvedValue({ ...result(), items: [{ id: 'a', status: 'done' }, needsConsent] })
  await applyWithUndo({ action: 'archive', ids: ['a', 'b'] })
  expect(stage.get()).toEqual({ name: 'preview', request: { action: 'archive', ids: ['b'], removeWorktrees: true } })
  expect(toasts.get().map(({ text }) => text)).toEqual(['Archived 1 conversation.'])
})
