import { useId, type KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'
import { useTranslation } from 'react-i18next'
import icon from '../../../build/icons/app.svg'
import { panelGroups } from '../panels'
import type { PanelDefinition } from '../shared/panel/definition'
import { showPanel } from '../shared/settings/preferences'
import { formatCount } from '../shared/wording/format'
import { AlertList } from './AlertList'
import { SoundSwitch } from './SoundSwitch'

/** The sidebar is one stop for Tab, and the arrows move within it. */
function moveWithArrows(event: KeyboardEvent<HTMLElement>) {
  const buttons = [...event.currentTarget.querySelectorAll('button')]
  const here = buttons.indexOf(event.target as HTMLButtonElement)
  const place = { ArrowDown: here + 1, ArrowUp: here - 1, Home: 0, End: -1 }[event.key]
  if (place === undefined) return
  event.preventDefault()
  const next = buttons.at(place % buttons.length)
  // Search takes the focus when it shows, which would interrupt the arrow-key navigation.
  flushSync(() => next?.click())
  next?.focus()
}

export function Sidebar({ current }: { current: string }) {
  const { t } = useTranslation()
  const captionId = useId()
  const listed = panelGroups.flatMap(({ panels }) => panels.map(({ id }) => id))
  const tabStop = listed.includes(current) ? current : listed[0]
  return (
    <aside className="sidebar">
      <div className="brand">
        <img src={icon} alt="" width={22} height={22} />
        DSH Keeper
        <SoundSwitch />
      </div>
      <nav aria-label={t('frame.panels')} onKeyDown={moveWithArrows}>
        {panelGroups.map(({ caption, panels }, place) => (
          <div
            key={place}
            className="sidebar-group"
            role={caption && 'group'}
            aria-labelledby={caption && captionId + place}
          >
            {caption && (
              <p id={captionId + place} className="sidebar-caption">
                {t(caption)}
              </p>
            )}
            {panels.map((panel) => (
              <Entry key={panel.id} panel={panel} isCurrent={panel.id === current} isTabStop={panel.id === tabStop} />
            ))}
          </div>
        ))}
      </nav>
      <AlertList />
    </aside>
  )
}

const useNoCount = () => 0

function Entry({ panel, isCurrent, isTabStop }: { panel: PanelDefinition; isCurrent: boolean; isTabStop: boolean }) {
  const { t } = useTranslation()
  const { id, icon: Icon, useCount = useNoCount } = panel
  const count = useCount()
  return (
    <button
      type="button"
      aria-current={isCurrent ? 'page' : undefined}
      aria-keyshortcuts={id === 'search' ? 'Control+K Meta+K' : undefined}
      tabIndex={isTabStop ? 0 : -1}
      onClick={() => showPanel(id)}
    >
      <Icon />
      <span className="clipped">{t(`${id}.title`)}</span>
      {id === 'search' && <kbd aria-hidden>{t('search.shortcut', { key: 'K' })}</kbd>}
      {count > 0 && <span className="sidebar-count">{formatCount(count)}</span>}
    </button>
  )
}
