import { FolderOpen } from 'lucide-react'
import * as api from '../../shared/backend/api'
import { reveal } from '../../shared/backend/system'
import type { DiskPart } from '../../shared/backend/types'
import { Button, IconButton } from '../../shared/controls/Button'
import { Page } from '../../shared/panel/Panel'
import { formatBytes, formatTime } from '../../shared/wording/format'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { cleanupsOf, type View } from './cleanups'
import { Scanned, useScan } from './Scan'

const MOST_NAMED = 3

const sizeOf = (bytes: number, isPartial: boolean) => formatBytes(bytes) + (isPartial ? '+' : '')

/** Every part of the home, with the way to its cleanup. */
export function Parts({ show }: { show: (view: View) => void }) {
  const { t } = useTranslation()
  const scan = useScan('disk', api.Disk.Measure)
  const cleanups = cleanupsOf(show)
  return (
    <Scanned scan={scan} label={t('disk.measuring')}>
      {({ home, bytes, parts, outside }) => {
        const isPartial = parts.some(({ unread }) => unread > 0)
        const time = formatTime(scan.dataUpdatedAt, scan.dataUpdatedAt)
        return (
          <Page>
            <p className="disk-total">
              <strong>{sizeOf(bytes, isPartial)}</strong>
              <span className="muted selectable">{t('disk.total', { home, time })}</span>
            </p>
            <ul className="card disk-parts" aria-label={t('disk.views.home')}>
              {[...parts]
                .sort((a, b) => b.bytes - a.bytes)
                .map((part) => (
                  <Line key={part.name} part={part} home={home} total={bytes} clean={cleanups[part.name]} />
                ))}
            </ul>
            <div className="muted selectable">
              <p>{t('disk.counting')}</p>
              {outside.map(({ name, path }) => (
                <p key={name}>{t(`disk.outside.${name}`, { path })}</p>
              ))}
            </div>
          </Page>
        )
      }}
    </Scanned>
  )
}

interface LineProps {
  part: DiskPart
  home: string
  total: number
  clean?: () => void
}

function Line({ part, home, total, clean }: LineProps) {
  const { t } = useTranslation()
  const name = t(`disk.parts.${part.name}.name`)
  const isEmpty = part.files === 0 && part.unread === 0 && part.links.length === 0
  const largest = part.places
    .slice(0, MOST_NAMED)
    .map(({ path, bytes }) => `${path.slice(home.length + 1)} ${formatBytes(bytes)}`)
  const problems = part.problems.slice(0, MOST_NAMED).map(explain)
  return (
    <li className="card-line" aria-label={name}>
      <div className="selectable">
        {name}
        <p className="muted">{t(`disk.parts.${part.name}.note`)}</p>
        {part.name === 'other' && largest.length > 0 && (
          <p className="muted">{t('disk.largest', { places: largest.join(' · ') })}</p>
        )}
        {part.unread > 0 && (
          <p className="warning">{[t('disk.unread', { count: part.unread }), ...problems].join(' ')}</p>
        )}
        {part.links.slice(0, MOST_NAMED).map(({ path, target }) => (
          <p key={path} className="warning">
            {t('disk.link', { path, target })}
          </p>
        ))}
      </div>
      <span className="disk-share" aria-hidden>
        {part.bytes > 0 && <i style={{ width: `${(100 * part.bytes) / total}%` }} />}
      </span>
      <span className="disk-size">{sizeOf(part.bytes, part.unread > 0)}</span>
      <span className="disk-actions inline">
        {clean && (
          <Button disabledBecause={isEmpty && t('disk.isEmpty')} onClick={clean}>
            {t(part.name === 'attachments' ? 'disk.findUnused' : 'disk.cleanUp')}
          </Button>
        )}
        {part.bytes > 0 && (
          <IconButton icon={FolderOpen} label={t('common.openLocation')} onClick={() => reveal(part.path)} />
        )}
      </span>
    </li>
  )
}
