import { useMutation } from '@tanstack/react-query'
import * as api from '../../shared/backend/api'
import type { TestResult } from '../../shared/backend/types'
import { toneOf } from '../../shared/changes/tally'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { asNewTry } from '../../shared/controls/toasts'
import { CardLine } from '../../shared/panel/CardLine'
import { explain, useTranslation } from '../../shared/wording/i18n'

export function SelfTestSection() {
  const { t } = useTranslation()
  const test = useMutation({ mutationFn: () => api.Support.SelfTest(), ...asNewTry('self-test') })
  return (
    <>
      <CardLine label={t('settings.selfTest.label')} remark={t('settings.selfTest.means')}>
        <Button disabledBecause={test.isPending && t('changes.working')} onClick={() => test.mutate()}>
          {t('settings.selfTest.run')}
        </Button>
      </CardLine>
      <div role="status" className="self-test selectable">
        {test.data?.map((item) => (
          <Outcome key={item.id} item={item} />
        ))}
      </div>
    </>
  )
}

function Outcome({ item: { id, status, why, detail } }: { item: TestResult }) {
  const { t } = useTranslation()
  return (
    <div>
      <CardLine
        label={t(`settings.selfTest.tests.${id}`)}
        remark={explain(detail && why ? { ...why, cause: undefined } : why)}
      >
        <Badge tone={status === 'skipped' ? 'quiet' : toneOf(status)}>{t(`settings.selfTest.status.${status}`)}</Badge>
      </CardLine>
      {detail && (
        <details className="muted">
          <summary>{t('settings.selfTest.detail')}</summary>
          {detail}
        </details>
      )}
    </div>
  )
}
