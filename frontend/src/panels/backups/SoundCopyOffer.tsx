import { Undo2 } from 'lucide-react'
import type { Finding } from '../../shared/backend/types'
import { useNow } from '../../shared/clock'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { formatTime } from '../../shared/wording/format'
import { useTranslation } from '../../shared/wording/i18n'
import { restoreFrom } from './restoreFrom'

/** Doctor's offer for a log that no repair can mend without loss. */
export function SoundCopyOffer({ finding: { id, soundCopy } }: { finding: Finding }) {
  const { t } = useTranslation()
  const now = useNow()
  if (!soundCopy || !id) return null
  const { from, backup, at, newerTurns } = soundCopy
  return (
    <div className="backups-offer">
      <Callout
        action={
          <Button kind="primary" icon={Undo2} onClick={() => restoreFrom({ folder: from, backup }, { ids: [id] })}>
            {t('backups.offer.restore')}
          </Button>
        }
      >
        <p>{t('backups.offer.has', { time: formatTime(at, now) })}</p>
        {newerTurns > 0 && <p>{t('backups.offer.lacks', { count: newerTurns })}</p>}
      </Callout>
    </div>
  )
}
