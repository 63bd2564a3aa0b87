import { TriangleAlert } from 'lucide-react'
import { Popover } from 'radix-ui'
import type { ReactNode } from 'react'
import { readingProgress } from '../shared/backend/events'
import { useOverview } from '../shared/backend/queries'
import { leaveSample, useStartup } from '../shared/backend/startup'
import { reveal } from '../shared/backend/system'
import { reviewConnect } from '../shared/changes/changes'
import { HostState } from '../shared/panel/HostState'
import { showPanel } from '../shared/settings/preferences'
import { useStore } from '../shared/store'
import { explain, useTranslation } from '../shared/wording/i18n'
import { QueueButton } from './QueueButton'

export function StatusBar({ staleBecause }: { staleBecause: Error | null }) {
  const { t } = useTranslation()
  const { home, host, returned, bridge, awaitsPage, ...overview } = useOverview()
  const { sample } = useStartup()
  const reading = useStore(readingProgress)
  const hostWhy = explain(host.why ?? host.reason)
  // The whole sentence would begin by repeating the state beside it.
  const hostMeans = host.state === 'unbridged' ? hostWhy : t(`bridge.means.${awaitsPage ? 'reload' : host.state}`)
  const problems = [...(staleBecause ? [staleBecause] : []), ...overview.problems].map(explain)
  return (
    <footer className="status-bar">
      <Explained label={t('frame.hostState')} sentences={awaitsPage ? [hostWhy, hostMeans] : [hostWhy]}>
        <HostState />
      </Explained>
      <span className="status-why clipped">{reading ? t('common.readingLogs', { ...reading }) : hostMeans}</span>
      {problems.length > 0 && (
        <Explained
          label={t('frame.unreadable', { count: problems.length })}
          sentences={[...problems, t('frame.unreadableMeans')]}
        >
          <TriangleAlert className="warning" />
          <span className="warning">{t('frame.unreadable', { count: problems.length })}</span>
        </Explained>
      )}
      {(bridge === 'outdated' || bridge === 'broken') && (
        <button type="button" className="warning" onClick={reviewConnect}>
          <TriangleAlert />
          {t(`bridge.state.${bridge}`)}
        </button>
      )}
      {returned > 0 && (
        <button type="button" className="accent" onClick={() => showPanel('bin')}>
          {t('frame.returned', { count: returned })}
        </button>
      )}
      <QueueButton />
      <button
        type="button"
        className="status-home"
        title={`${t('common.openLocation')}\n${home}`}
        onClick={() => reveal(home)}
      >
        <span className="clipped">{sample ? t('frame.isSample') : home}</span>
      </button>
      {sample && (
        <button type="button" className="accent" onClick={leaveSample}>
          {t('commands.leaveSample.name')}
        </button>
      )}
    </footer>
  )
}

function Explained({ label, sentences, children }: { label: string; sentences: string[]; children: ReactNode }) {
  return (
    <Popover.Root>
      <Popover.Trigger>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popover selectable"
          side="top"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          aria-label={label}
        >
          {sentences.map((sentence, place) => (
            <p key={place}>{sentence}</p>
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
