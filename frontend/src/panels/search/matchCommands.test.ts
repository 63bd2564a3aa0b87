import { afterEach, expect, it } from 'vitest'
import type { Overview, Startup } from '../../shared/backend/types'
import { setLanguage } from '../../shared/wording/i18n'
import { resourcesOf } from '../../shared/wording/testResources'
import { listCommands } from '../commands'
import { matchCommands } from './matchCommands'

const commandsFor = (bridge: string, alertSound: boolean, sample: boolean) =>
  listCommands({ bridge, host: {}, settings: { alertSound } } as Overview, { sample } as Startup, () => {})
const found = (typed: string, commands = commandsFor('absent', true, false)) =>
  matchCommands(commands, typed).map(({ name }) => name.replace(/^commands\.|\.(title|name)$/g, ''))

afterEach(() => setLanguage('en', 'linux'))

it('finds a command by the starts of its words, in any order', () => {
  expect(found('archive')).toEqual(['archive', 'delete', 'autoarchive'])
  expect(found('DARK th')).toEqual(['dark'])
  expect(found('ｑｕｅｕｅ')).toEqual(['queue'])
  expect(found('cache & un')).toEqual(['cache'])
  expect(found('con').slice(0, 2)).toEqual(['conversations', 'connect'])
  expect(found('中文')).toEqual(['chinese'])
})

it('leaves other text to the conversations', () => {
  for (const typed of ['ueue', 'back up the database', '()', '>>>', 'é', 'C++']) expect(found(typed), typed).toEqual([])
})

it("finds it in the window's language and in English", () => {
  setLanguage('zh-CN', 'linux')
  expect(found('备份')).toEqual(['backups', 'backUp'])
  expect(found('back up')).toEqual(['backUp'])
  expect(found('主题 dark')).toEqual(['dark'])
})

it('offers only what applies, and has words for all of it', () => {
  const other = commandsFor('current', false, true)
  expect([found('connect'), found('mute'), found('sample')]).toEqual([['connect'], ['mute'], ['sample']])
  expect([found('connect', other), found('unmute', other), found('sample', other)]).toEqual([
    [],
    ['unmute'],
    ['leaveSample'],
  ])
  for (const { name, means } of [...other, ...commandsFor('absent', true, false)])
    for (const key of [name, means]) expect(resourcesOf('en').page).toHaveProperty(key)
})
