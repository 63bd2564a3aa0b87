import { useTranslation } from 'react-i18next'
import { reveal } from '../../shared/backend/system'
import type { Finding } from '../../shared/backend/types'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { FindingCause } from '../../shared/conversations/FindingCause'
import { relink } from './findings'

/** A finding's advice and its cause. */
export function FindingNote({ finding, isSpared }: { finding: Finding; isSpared: boolean }) {
  const { t } = useTranslation()
  const advice = isSpared ? 'spared' : finding.advice
  const isGhost = finding.kind === 'ghost-cache'
  return (
    <>
      <Badge tone={advice === 'delete' ? 'danger' : advice === 'attach' || advice === 'archive' ? 'accent' : 'quiet'}>
        {t(`cache.advice.${advice}`)}
      </Badge>
      {isGhost && finding.pinned && <Badge>{t('conversation.marks.pinned')}</Badge>}
      {isGhost && finding.archived && <Badge>{t('conversation.marks.archived')}</Badge>}
      {finding.kind === 'missing-folder' && (
        <Button kind="link" tabIndex={-1} onClick={() => relink(finding)}>
          {t('transfer.relink.button')}
        </Button>
      )}
      {finding.kind === 'leftover' && (
        <Button kind="link" tabIndex={-1} onClick={() => reveal(finding.path)}>
          {t('common.openLocation')}
        </Button>
      )}
      {/* Last, because in a narrow window it runs out of sight. */}
      <FindingCause finding={finding} />
    </>
  )
}
