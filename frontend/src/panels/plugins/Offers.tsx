import * as api from '../../shared/backend/api'
import { changingProgress } from '../../shared/backend/events'
import type { Offer } from '../../shared/backend/types'
import { useNow } from '../../shared/clock'
import { Button } from '../../shared/controls/Button'
import { ProgressBar } from '../../shared/controls/ProgressBar'
import { nameOf } from '../../shared/conversations/rows'
import { CardLine } from '../../shared/panel/CardLine'
import { useStore } from '../../shared/store'
import { formatBytes, formatTime } from '../../shared/wording/format'
import { explain, useTranslation, type Translate } from '../../shared/wording/i18n'
import { useImport } from './backend'

/** Each offer shows all that importing it does, so its button needs no further preview. */
export function Offers({ offers }: { offers: Offer[] }) {
  const { t } = useTranslation()
  const taking = useImport()
  const progress = useStore(changingProgress)
  const busy = taking.isPending && t('plugins.importing')
  const settings = offers.filter(({ kind }) => kind !== 'entry')
  const entries = offers.filter(({ kind }) => kind === 'entry')
  const sound = entries.filter(({ refusal }) => !refusal)
  const line = (offer: Offer) => (
    <OfferLine key={offer.id} offer={offer} busy={busy} onImport={() => taking.mutate([offer])} />
  )
  return (
    <>
      {settings.length > 0 && <div className="card">{settings.map(line)}</div>}
      {entries.length > 0 && (
        <div className="card">
          <CardLine
            label={<strong>{t('plugins.trash', { count: entries.length })}</strong>}
            remark={t('plugins.trashMeans')}
          >
            {busy && (
              <>
                <ProgressBar label={busy} progress={progress} />
                <Button onClick={() => void api.Changes.Cancel()}>{t('common.cancel')}</Button>
              </>
            )}
            {!busy && sound.length > 1 && (
              <Button onClick={() => taking.mutate(sound)}>{t('plugins.importAll', { count: sound.length })}</Button>
            )}
          </CardLine>
          <div className="plugin-rows">{entries.map(line)}</div>
        </div>
      )}
    </>
  )
}

function OfferLine({ offer, busy, onImport }: { offer: Offer; busy: string | false; onImport: () => void }) {
  const { t } = useTranslation()
  const now = useNow()
  const { conversation, deletedAt, files, marked, refusal } = offer
  const name = conversation
    ? nameOf({ ...offer, id: conversation }, t)
    : t(`plugins.${offer.kind}.${offer.plugin}`, { count: marked.length })
  const facts = [
    formatBytes(offer.bytes),
    files.length > 0 && t('plugins.files', { count: files.length }),
    deletedAt != null && formatTime(deletedAt, now),
  ]
  const details = (
    <div role="group" aria-label={name}>
      {conversation ? <bdi>{name}</bdi> : <strong>{name}</strong>}
      {conversation && (
        <p className="muted" title={files.join('\n')}>
          {facts.filter(Boolean).join(' · ')}
        </p>
      )}
      {marked.length > 0 && <p className="muted">{t('plugins.marksMeans')}</p>}
      {offer.changes.map(({ key, from, to }) => (
        <p key={key} className="selectable">
          {t('plugins.change', {
            name: t([`plugins.keys.${key}`, `autoarchive.settings.${key}`]),
            from: formatSetting(from, t),
            to: formatSetting(to, t),
          })}
        </p>
      ))}
      {[...(refusal ? [refusal] : []), ...offer.faults].map((fault, place) => (
        <p key={place} className="warning selectable">
          {t('plugins.leftOut', { why: explain(fault) })}
        </p>
      ))}
      {offer.notes.map((note) => (
        <p key={note.code} className="muted">
          {explain(note)}
        </p>
      ))}
    </div>
  )
  const bringsNothing = offer.kind === 'settings' && offer.changes.length === 0
  return (
    <CardLine label={details}>
      <Button disabledBecause={refusal ? explain(refusal) : busy} onClick={onImport}>
        {t(bringsNothing ? 'common.dismiss' : 'plugins.import')}
      </Button>
    </CardLine>
  )
}

/** A setting's value arrives as the command line writes it. */
function formatSetting(value: string, t: Translate): string {
  if (value === 'true' || value === 'false') return t(`plugins.values.${value}`)
  if (!value.startsWith('[')) return value
  return (JSON.parse(value) as string[]).join(', ') || t('plugins.values.empty')
}
