import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { formatBytes } from '../../shared/wording/format'
import { explain, useTranslation } from '../../shared/wording/i18n'
import type { WorkOutcome } from './useBackupWork'

/** What the last backup or verification in this window found. */
export function Outcome({ outcome, onDismiss }: { outcome: WorkOutcome; onDismiss: () => void }) {
  const { t } = useTranslation()
  let sentences: string[]
  let isWarning = true
  if ('created' in outcome) {
    const { conversations, bytes, addedBytes, problems, notes } = outcome.created
    const amounts = { count: conversations, size: formatBytes(bytes), added: formatBytes(addedBytes) }
    isWarning = problems.length > 0
    sentences = [
      t(isWarning ? 'backups.createdPartly' : 'backups.created', amounts),
      ...[...problems, ...notes].map(explain),
    ]
  } else if ('verified' in outcome) {
    const { problems, backups } = outcome.verified
    isWarning = problems.length > 0
    sentences = isWarning
      ? [t('backups.problems', { count: problems.length }), ...problems.map(({ why }) => explain(why))]
      : [t('backups.verified', { count: backups })]
  } else {
    sentences = [explain(outcome.failure)]
  }
  return (
    <Callout isWarning={isWarning} action={<Button onClick={onDismiss}>{t('common.dismiss')}</Button>}>
      <div className="backups-outcome" role="status" tabIndex={0}>
        {sentences.map((sentence, place) => (
          <p key={place}>{sentence}</p>
        ))}
      </div>
    </Callout>
  )
}
