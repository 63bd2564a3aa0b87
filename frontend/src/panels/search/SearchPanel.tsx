import { Search } from 'lucide-react'
import { useId, useRef, useState, type KeyboardEvent } from 'react'
import { useTranslation } from 'react-i18next'
import { useKept } from '../../shared/backend/kept'
import type { Hit } from '../../shared/backend/types'
import { Button } from '../../shared/controls/Button'
import { Checkbox } from '../../shared/controls/Checkbox'
import { Empty, Unreadable } from '../../shared/controls/Placeholder'
import { ProgressBar } from '../../shared/controls/ProgressBar'
import { useTopOnChange } from '../../shared/controls/useTopOnChange'
import { Gaps } from '../../shared/indexed/Gaps'
import { useScope } from '../../shared/indexed/useScope'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { openAtHit } from '../../viewer/open'
import { HitLine } from './HitLine'
import { useSearchField } from './shortcut'
import { useSearch } from './useSearch'
import './search.css'

const HITS_PER_PAGE = 50
const switchNames = ['favorites', 'files', 'tools'] as const

export function SearchPanel() {
  const { t } = useTranslation()
  const listId = useId()
  const field = useSearchField()
  const { scope, controls } = useScope('any')
  const [text, setText] = useKept('text', '')
  const [switches, setSwitches] = useKept('switches', { favorites: false, files: false, tools: false })
  const [limit, setLimit] = useState(HITS_PER_PAGE)
  const [currentId, setCurrentId] = useState('')
  const { found, error, isBehind, retry } = useSearch({ text, limit, ...switches, ...scope })
  const list = useRef<HTMLDivElement>(null)
  useTopOnChange(list, [text, switches, scope])
  const hits = (!error && found?.hits) || []
  const current = Math.max(
    0,
    hits.findIndex(({ id }) => id === currentId),
  )

  function type(next: string) {
    setText(next)
    setLimit(HITS_PER_PAGE)
    setCurrentId('')
  }

  function open(hit: Hit) {
    setCurrentId(hit.id)
    openAtHit(hit)
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = event.key === 'ArrowDown' ? 1 : event.key === 'ArrowUp' ? -1 : 0
    if (step) setCurrentId(hits[current + step]?.id ?? currentId)
    else if (event.key === 'Enter' && hits[current] && !isBehind) open(hits[current])
    else if (event.key === 'Escape' && text) type('')
    else return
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
            aria-expanded={hits.length > 0}
            aria-controls={hits.length > 0 ? listId : undefined}
            aria-activedescendant={hits.length > 0 ? `${listId}-${current}` : undefined}
            placeholder={t('search.field')}
            autoComplete="off"
            spellCheck={false}
            value={text}
            onChange={({ target }) => type(target.value)}
            onKeyDown={onKeyDown}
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
        {error ? (
          <Unreadable cause={error} onRetry={retry} />
        ) : hits.length > 0 ? (
          <div ref={list} id={listId} role="listbox" aria-label={t('search.hits')} aria-busy={isBehind}>
            {hits.map((hit, place) => (
              <HitLine
                key={hit.id}
                id={`${listId}-${place}`}
                hit={hit}
                isCurrent={place === current}
                onOpen={() => open(hit)}
              />
            ))}
          </div>
        ) : (
          <Empty>{t(isBehind ? 'search.searching' : found ? 'search.nothing' : 'search.invitation')}</Empty>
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
        {hits.length > 0 && <span className="muted">{t('search.keys')}</span>}
      </Footer>
    </Panel>
  )
}
