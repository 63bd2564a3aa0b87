import { t } from 'i18next'
import { beforeEach, expect, it } from 'vitest'
import { explain, setLanguage } from './i18n'
import './resources'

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
