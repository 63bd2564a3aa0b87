import { expect, it } from 'vitest'
import { english } from '../wording/english'
import { hasKind, isKind, reasonKinds } from './reasonKinds'

it('names only reasons that the backend has', () => {
  const codes = Object.values(reasonKinds).flat()
  expect(codes.filter((code) => !(code in english.reasons))).toEqual([])
})

it('tells a reason from its causes, in a rejected call too', () => {
  const rejected = new Error(JSON.stringify({ code: 'cancelled', cause: { code: 'running' } }))
  expect([isKind(rejected, 'cancelled'), isKind(rejected, 'busy'), hasKind(rejected, 'busy')]).toEqual([
    true,
    false,
    true,
  ])
  expect([undefined, new Error('running'), { code: 'locked' }].some((cause) => hasKind(cause, 'busy'))).toBe(false)
})
