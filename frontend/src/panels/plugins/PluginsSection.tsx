import { Copy } from 'lucide-react'
import { copyText } from '../../shared/backend/system'
import type { InstalledPlugin, PendingDelete } from '../../shared/backend/types'
import { useNow } from '../../shared/clock'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { nameOf } from '../../shared/conversations/rows'
import { CardLine } from '../../shared/panel/CardLine'
import { Section } from '../../shared/panel/Panel'
import { formatTime } from '../../shared/wording/format'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { usePlugins } from './backend'
import { Offers } from './Offers'
import './plugins.css'

/** What the four community plugins have left. With `onlyIfAny` it draws nothing where they left nothing. */
export function PluginsSection({ onlyIfAny }: { onlyIfAny?: boolean }) {
  const { t } = useTranslation()
  const { data, error } = usePlugins()
  const { installed = [], offers = [], pendingDeletes = [], problems = [] } = data ?? {}
  const troubles = error ? [error] : problems
  const isEmpty = installed.length + offers.length + pendingDeletes.length + troubles.length === 0
  if (isEmpty && (onlyIfAny || !data)) return null
  return (
    <Section title={t('plugins.title')}>
      {isEmpty && <p className="muted">{t('plugins.none')}</p>}
      {troubles.map((trouble, place) => (
        <Callout key={place} isWarning>
          {explain(trouble)}
        </Callout>
      ))}
      {pendingDeletes.length > 0 && <PendingDeletes deletes={pendingDeletes} />}
      <Offers offers={offers} />
      {installed.length > 0 && (
        <div className="card">
          {installed.map((plugin) => (
            <Installed key={`${plugin.profile}/${plugin.package}`} plugin={plugin} />
          ))}
        </div>
      )}
    </Section>
  )
}

function Installed({ plugin }: { plugin: InstalledPlugin }) {
  const { t } = useTranslation()
  return (
    <CardLine
      label={
        <>
          <strong>{t('plugins.installed', { package: plugin.package, profile: plugin.profile })}</strong>
          <p>{explain(plugin.why)}</p>
          <p className="muted">
            {t('plugins.remove')} <code className="plugin-command selectable">{plugin.remove}</code>
          </p>
        </>
      }
    >
      <Button icon={Copy} onClick={() => copyText(plugin.remove)}>
        {t('plugins.copy')}
      </Button>
    </CardLine>
  )
}

function PendingDeletes({ deletes }: { deletes: PendingDelete[] }) {
  const { t } = useTranslation()
  const now = useNow()
  const title = t('plugins.pending', { count: deletes.length })
  return (
    <div className="card" role="group" aria-label={title}>
      <CardLine label={<strong>{title}</strong>} remark={t('plugins.pendingMeans')} />
      <div className="plugin-rows" role="group" tabIndex={0} aria-label={t('changes.items')}>
        {deletes.map((pending) => (
          <CardLine key={pending.id} label={<bdi title={pending.id}>{nameOf(pending, t)}</bdi>}>
            {pending.protected && <Badge tone="warning">{t('plugins.pendingProtected')}</Badge>}
            {pending.present ? (
              <Badge tone={pending.permanent ? 'danger' : 'quiet'}>
                {t(pending.permanent ? 'changes.to.permanent' : 'changes.to.recycle')}
              </Badge>
            ) : (
              <Badge>{t('plugins.pendingGone')}</Badge>
            )}
            {pending.requestedAt != null && <span className="muted">{formatTime(pending.requestedAt, now)}</span>}
          </CardLine>
        ))}
      </div>
    </div>
  )
}
