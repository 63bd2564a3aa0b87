import { beforeEach, expect, it, vi } from 'vitest'
import { explain, setLanguage, t } from './i18n'
import './testResources'

const reason = (path: string) => ({ code: 'window-no-file-manager', values: { path } })

beforeEach(() => setLanguage('en', 'linux'))

it("calls the system's bin what that system calls it", () => {
  const nameOn = (...place: Parameters<typeof setLanguage>) => {
    setLanguage(...place)
    return t('changes.to.recycle')
  }
  expect(nameOn('en', 'windows')).toBe('Recycle Bin')
  expect(nameOn('en', 'linux')).toBe('Trash')
  expect(nameOn('zh-CN', 'windows')).toBe('回收站')
  expect(nameOn('zh-CN', 'darwin')).toBe('废纸篓')
})

it('explains a rejected call in the current language', () => {
  setLanguage('zh-CN', 'linux')
  expect(explain(new Error(JSON.stringify(reason('/data/a'))))).toMatch(/\p{Script=Han}.*\/data\/a/u)
})

it('follows a reason with its causes', () => {
  const nested = { code: 'snapshots-kept', cause: { code: 'locked', cause: { code: 'cancelled' } } }
  expect(explain(new Error(JSON.stringify(nested)))).toBe('Its snapshots are kept. It is locked. Cancelled.')
})

it('shows any other error as it is', () => {
  expect(['no such method', '42'].map((message) => explain(new Error(message)))).toEqual(['no such method', '42'])
})

it.each(['$t(common.cancel)', '{{trash}}', '<b>&</b>', "$& $' $1"])('takes the value %s literally', (value) => {
  expect(explain(reason(value))).toBe(explain(reason('PATH')).replace('PATH', () => value))
})

it('reports a missing sentence, and shows its key', () => {
  const report = vi.spyOn(console, 'error').mockImplementation(() => {})
  expect([t('table.none'), t('table'), explain({ code: 'constructor' })]).toEqual([
    'table.none',
    'table',
    'constructor',
  ])
  expect(report).toHaveBeenCalledTimes(3)
  report.mockRestore()
})

it('takes the first of several keys that has a sentence', () => {
  expect(t(['no.such.key', 'common.cancel', 'common.search'])).toBe('Cancel')
})
