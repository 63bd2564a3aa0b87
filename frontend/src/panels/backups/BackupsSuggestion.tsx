import { useTranslation } from 'react-i18next'
import { useOverview } from '../../shared/backend/queries'
import { Button } from '../../shared/controls/Button'
import { CardLine } from '../../shared/panel/CardLine'
import { Section } from '../../shared/panel/Panel'
import { showPanel } from '../../shared/settings/preferences'
import { explain } from '../../shared/wording/i18n'

/** Shows in Quick start until backups are on a schedule, and again when they need attention. */
export function BackupsSuggestion() {
  const { t } = useTranslation()
  const { nextAt, warning } = useOverview().backups
  if (nextAt != null && !warning) return null
  return (
    <Section title={t('backups.title')}>
      <div className="card">
        <CardLine
          label={warning ? <p className="warning">{explain(warning)}</p> : t('backups.suggest.isOff')}
          remark={warning ? undefined : t('backups.suggest.why')}
        >
          <Button onClick={() => showPanel('backups')}>
            {t(warning ? 'backups.suggest.open' : 'backups.suggest.setUp')}
          </Button>
        </CardLine>
      </div>
    </Section>
  )
}
