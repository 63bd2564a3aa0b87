import { beforeEach, expect, it } from 'vitest'
import { DAY, HOUR, MINUTE } from '../time'
import { formatBytes, formatFullTime, formatIdle, formatTime, NO_VALUE } from './format'
import { setLanguage } from './i18n'
import './testResources'

beforeEach(() => setLanguage('en', 'linux'))

it.each([
  [0, '0 B'],
  [1536, '1.5 KB'],
  [41.4 * 2 ** 20, '41 MB'],
  [2 ** 20 - 1, '1 MB'],
  [2 ** 51, '2,048 TB'],
])('writes %d bytes as %s', (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text)
})

it('rounds idle times down, and survives a clock that was set back', () => {
  const times = [-MINUTE, HOUR - 1, HOUR, DAY - 1, 22.9 * DAY]
  expect(times.map(formatIdle)).toEqual(['0 min', '59 min', '1 h', '23 h', '22 d'])
  setLanguage('zh-CN', 'linux')
  expect(formatIdle(3 * DAY)).toBe('3 天')
})

it('names the year only when it is another', () => {
  const time = new Date(2025, 11, 3, 14, 5).getTime()
  expect(formatTime(time, time + DAY)).toMatch(/^3 Dec\b.*14:05$/)
  expect(formatTime(time, time + 60 * DAY)).toBe('3 Dec 2025')
})

it('draws a dash for a time that is no date', () => {
  expect([formatTime(9e18, 0), formatFullTime(9e18)]).toEqual([NO_VALUE, NO_VALUE])
})
