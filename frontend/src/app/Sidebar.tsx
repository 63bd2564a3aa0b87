import type { KeyboardEvent } from 'react'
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
  const step = event.key === 'ArrowDown' ? 1 : event.key === 'ArrowUp' ? -1 : 0
  if (!step) return
  event.preventDefault()
  const buttons = [...event.currentTarget.querySelectorAll('button')]
  const next = buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)
  // Search takes the focus when it shows, which would interrupt the arrow-key navigation.
  flushSync(() => next?.click())
  next?.focus()
}

export function Sidebar({ current }: { current: string }) {
  const { t } = useTranslation()
  return (
    <aside className="sidebar">
      <div className="brand">
        <img src={icon} alt="" width={22} height={22} />
        DSH Keeper
        <SoundSwitch />
      </div>
      <nav aria-label={t('frame.panels')} onKeyDown={moveWithArrows}>
        {panelGroups.map((group, place) => (
          <div key={place} className="sidebar-group">
            {group.map((panel) => (
              <Entry key={panel.id} panel={panel} isCurrent={panel.id === current} />
            ))}
          </div>
        ))}
      </nav>
      <AlertList />
    </aside>
  )
}

const useNoCount = () => 0

function Entry({ panel, isCurrent }: { panel: PanelDefinition; isCurrent: boolean }) {
  const { t } = useTranslation()
  const { id, icon: Icon, useCount = useNoCount } = panel
  const count = useCount()
  return (
    <button
      type="button"
      aria-current={isCurrent ? 'page' : undefined}
      tabIndex={isCurrent ? 0 : -1}
      onClick={() => showPanel(id)}
    >
      <Icon />
      <span className="clipped">{t(`${id}.title`)}</span>
      {count > 0 && <span className="sidebar-count">{formatCount(count)}</span>}
    </button>
  )
}
