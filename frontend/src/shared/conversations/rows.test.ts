import { expect, it } from 'vitest'
import { t } from '../wording/i18n'
import { nameOf } from './rows'

it('names an untitled conversation by the start of its id, in either spelling', () => {
  const uuid = '98595723-af9c-55a3-a733-8516ca83f00d'
  const names = [
    { id: uuid, title: 'Notes' },
    { id: uuid },
    { id: `session-${uuid}`, title: null },
    { id: '0a10c343' },
    { id: 'sessions/x' },
  ]
  expect(names.map((named) => nameOf(named, t))).toEqual([
    'Notes',
    'Untitled (98595723)',
    'Untitled (98595723)',
    'Untitled (0a10c343)',
    'sessions/x',
  ])
})
