import type { ReactNode } from 'react'
import { useDamage } from '../../shared/backend/queries'
import { Callout } from '../../shared/controls/Callout'
import { useTranslation } from '../../shared/wording/i18n'

/** Draws nothing while DSH can start. */
export function CannotStart({ action }: { action?: ReactNode }) {
  const { t } = useTranslation()
  const count = useDamage().data?.filter(({ stopsDsh }) => stopsDsh).length
  if (!count) return null
  return (
    <Callout isWarning action={action}>
      <strong>{t('doctor.cannotStart')}</strong> {t('doctor.stoppedBy', { count })}
    </Callout>
  )
}
