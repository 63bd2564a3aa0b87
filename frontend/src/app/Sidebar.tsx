import { useId } from 'react'
import icon from '../../../build/icons/app.svg'
import { panelGroups } from '../panels'
import { moveWithArrows } from '../shared/controls/moveWithArrows'
import type { PanelDefinition } from '../shared/panel/definition'
import { showPanel } from '../shared/settings/preferences'
import { formatCount } from '../shared/wording/format'
import { useTranslation } from '../shared/wording/i18n'
import { AlertList } from './AlertList'
import { SoundSwitch } from './SoundSwitch'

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
