import { Search } from 'lucide-react'
import { useId, useRef, useState, type KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'
import { useKept } from '../../shared/backend/kept'
import { useOverview } from '../../shared/backend/queries'
import { useStartup } from '../../shared/backend/startup'
import type { Hit } from '../../shared/backend/types'
import { Button } from '../../shared/controls/Button'
import { Checkbox } from '../../shared/controls/Checkbox'
import { Empty, Unreadable } from '../../shared/controls/Placeholder'
import { ProgressBar } from '../../shared/controls/ProgressBar'
import { useTopOnChange } from '../../shared/controls/useTopOnChange'
import { Gaps } from '../../shared/indexed/Gaps'
import { useScope } from '../../shared/indexed/useScope'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { endVisit } from '../../shared/panel/visit'
import { useSaveSettings } from '../../shared/settings/useSettings'
import { useTranslation } from '../../shared/wording/i18n'
import { openAtHit } from '../../viewer/open'
import { listCommands, type Command } from '../commands'
import { HitLine } from './HitLine'
import { matchCommands } from './matchCommands'
import { CommandLine } from './Option'
import { useSearchField } from './shortcut'
import { useAwaitedEnter } from './useAwaitedEnter'
import { useSearch } from './useSearch'
import './search.css'

const HITS_PER_PAGE = 50
const switchNames = ['favorites', 'files', 'tools'] as const

export function SearchPanel() {
  const { t } = useTranslation()
  const listId = useId()
  const { scope, controls } = useScope('any')
  const [text, setText] = useKept('text', '')
  const [switches, setSwitches] = useKept('switches', { favorites: false, files: false, tools: false })
  const [limit, setLimit] = useState(HITS_PER_PAGE)
  const [currentId, setCurrentId] = useState('')
  const { found, error, isBehind, retry } = useSearch({ text, limit, ...switches, ...scope })
  const list = useRef<HTMLDivElement>(null)
  useTopOnChange(list, [text, switches, scope])
  const hits = (!error && found?.hits) || []
  const commands = matchCommands(listCommands(useOverview(), useStartup(), useSaveSettings()), text)
  const isTyped = text.trim() !== ''
  const choices = [
    ...commands.map((command) => ({ key: command.name, open: () => run(command) })),
    ...hits.map((hit) => ({ key: hit.id, open: () => open(hit) })),
  ]
  const chosen = choices.findIndex(({ key }) => key === currentId)
  // An Enter in the empty field runs nothing.
  const current = isTyped ? Math.max(0, chosen) : chosen
  const optionAt = (place: number) => ({
    id: `${listId}-${place}`,
    isCurrent: place === current,
    onOpen: choices[place]!.open,
  })
  const isAnswered = !isBehind && (hits.length > 0 || !found?.coverage.pending)
  const enter = useAwaitedEnter(hits[0], isAnswered)

  function type(next: string) {
    enter.forget()
    setText(next)
    setLimit(HITS_PER_PAGE)
    setCurrentId('')
  }

  const field = useSearchField(type)

  function open(hit: Hit) {
    setCurrentId(hit.id)
    openAtHit(hit)
  }

  /** A command acts where the user was before the shortcut. */
  function run(command: Command) {
    // Once the panel is hidden, it would not hand the empty field on to the next window.
    flushSync(() => type(''))
    endVisit()
    void command.run()
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = event.key === 'ArrowDown' ? 1 : event.key === 'ArrowUp' ? -1 : 0
    // The hits on screen may still be those of an earlier search.
    const isTooSoon = chosen < 0 && commands.length === 0 && !isAnswered
    enter.forget()
    if (step) setCurrentId(choices[current + step]?.key ?? currentId)
    else if (event.key === 'Enter' && isTooSoon) enter.keep()
    else if (event.key === 'Enter') choices[current]?.open()
    else if (event.key === 'Escape' && text) type('')
    else if (event.key !== 'Escape' || event.repeat || !endVisit()) return
    event.preventDefault()
  }

  return (
    <Panel id="search">
      <div className="panel-bar">
        <span className="search is-wide">
          <Search />
          <input
            {...field}
            className="field"
            role="combobox"
            aria-label={t('search.field')}
            aria-expanded={choices.length > 0}
            aria-controls={choices.length > 0 ? listId : undefined}
            aria-activedescendant={choices[current] && `${listId}-${current}`}
            placeholder={t('search.field')}
            autoComplete="off"
            spellCheck={false}
            value={text}
            onChange={({ target }) => type(target.value)}
            onKeyDown={onKeyDown}
            onBlur={enter.forget}
          />
        </span>
      </div>
      <Toolbar>
        {controls}
        {switchNames.map((name) => (
          <Checkbox
            key={name}
            label={t(`search.switches.${name}`)}
            checked={switches[name]}
            onChange={(isOn) => setSwitches({ ...switches, [name]: isOn })}
          />
        ))}
      </Toolbar>
      {found && <Gaps coverage={found.coverage} />}
      <div className="panel-body hits">
        {isBehind && <ProgressBar label={t('search.searching')} progress={null} />}
        {!isTyped && <p className="hits-invitation muted">{t('search.invitation')}</p>}
        {choices.length > 0 && (
          <div ref={list} id={listId} role="listbox" aria-label={t('search.hits')} aria-busy={isBehind}>
            {commands.length > 0 && (
              <div role="group" aria-label={t('search.commands')} className="commands">
                {commands.map((command, place) => (
                  <CommandLine key={command.name} command={command} {...optionAt(place)} />
                ))}
              </div>
            )}
            {hits.map((hit, place) => (
              <HitLine key={hit.id} hit={hit} {...optionAt(commands.length + place)} />
            ))}
          </div>
        )}
        {error ? (
          <Unreadable cause={error} onRetry={retry} />
        ) : (
          choices.length === 0 && <Empty>{t(isBehind ? 'search.searching' : 'search.nothing')}</Empty>
        )}
      </div>
      <Footer
        buttons={
          found?.more && (
            <Button kind="link" onClick={() => setLimit(limit * 2)}>
              {t('search.showMore')}
            </Button>
          )
        }
      >
        <span role="status">{found && t(found.more ? 'search.first' : 'search.count', { count: hits.length })}</span>
        {choices.length > 0 && <span className="muted">{t('search.keys')}</span>}
      </Footer>
    </Panel>
  )
}
