import { useQuery } from '@tanstack/react-query'
import { useMemo } from 'react'
import * as api from '../../shared/backend/api'
import { useOverview } from '../../shared/backend/queries'
import { isKind } from '../../shared/backend/reasonKinds'
import type { Attachment, Reason } from '../../shared/backend/types'
import { queuedFor } from '../../shared/changes/queue'
import { QueuedBadge } from '../../shared/changes/QueuedBadge'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { pathItems } from '../../shared/conversations/menu'
import { amountOf } from '../../shared/panel/amounts'
import { showPanel } from '../../shared/settings/preferences'
import type { Row } from '../../shared/table/row'
import { Table } from '../../shared/table/Table'
import { useTicks } from '../../shared/table/ticks'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { CleanFooter } from './CleanFooter'
import { Scanned, useScan } from './Scan'

interface AttachmentRow extends Row {
  attachment: Attachment
}

/** The attachments that nothing names. None starts ticked. */
export function Attachments() {
  const { t } = useTranslation()
  const scan = useScan('attachments', api.Disk.UnusedAttachments)
  const { queue } = useOverview()
  const unused = scan.data?.attachments
  const rows = useMemo(
    () =>
      (unused ?? []).map((attachment): AttachmentRow => {
        const { id, name, bytes, files, storedAt, why } = attachment
        const blocked = queuedFor(queue, id) ? t('conversation.alreadyQueued') : why ? explain(why) : undefined
        return { key: id, id, name, bytes, files, time: storedAt, blocked, attachment }
      }),
    [unused, queue, t],
  )
  const ticks = useTicks(rows)
  return (
    <>
      <p className="panel-note">{t('disk.attachments.note')}</p>
      <Scanned scan={scan} label={t('disk.attachments.searching')}>
        {({ problems, stored }) =>
          problems.length > 0 ? (
            <Unsure problems={problems} />
          ) : (
            <>
              <p className="panel-note">{t('disk.attachments.amount', { ...amountOf(rows), stored })}</p>
              <Table
                label={t('disk.attachments.list')}
                rows={rows}
                ticks={ticks}
                firstSort={{ column: 'size', descending: true }}
                timeMeaning={t('disk.attachments.time')}
                empty={t(stored > 0 ? 'disk.attachments.allUsed' : 'disk.attachments.none')}
                badges={({ id }) => <QueuedBadge id={id} />}
                menu={({ attachment }) => [pathItems(attachment.path)]}
                details={({ attachment }) => attachment.image && <Picture attachment={attachment} />}
              />
              <CleanFooter action="clean-attachments" ticks={ticks} />
            </>
          )
        }
      </Scanned>
    </>
  )
}

/** Doctor looks only at the home, and no panel shows the system's bin. */
function panelFor(problems: Reason[]) {
  const own = problems.filter((why) => !isKind(why, 'inSystemsBin'))
  if (own.length === 0) return undefined
  return own.every((why) => isKind(why, 'inKeepersBin')) ? 'bin' : 'doctor'
}

function Unsure({ problems }: { problems: Reason[] }) {
  const { t } = useTranslation()
  const panel = panelFor(problems)
  return (
    <Callout isWarning action={panel && <Button onClick={() => showPanel(panel)}>{t(`${panel}.title`)}</Button>}>
      <p>{t('disk.attachments.unsure')}</p>
      {problems.slice(0, 5).map((problem, place) => (
        <p key={place}>{explain(problem)}</p>
      ))}
    </Callout>
  )
}

/** An image has no name once no log has it, so only a look tells what it is. */
function Picture({ attachment: { id, name } }: { attachment: Attachment }) {
  const { data, error } = useQuery({
    queryKey: ['unused image', id],
    queryFn: () => api.Viewer.AttachedImage(`sha256:${id}`),
    gcTime: 0,
  })
  return (
    <div className="disk-picture">
      {error ? <p className="muted">{explain(error)}</p> : data && <img src={data} alt={name} />}
    </div>
  )
}
