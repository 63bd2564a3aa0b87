import { useMutation } from '@tanstack/react-query'
import { useTranslation } from 'react-i18next'
import { api } from '../../shared/backend/api'
import { toneOf } from '../../shared/changes/tally'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { reportFailure } from '../../shared/controls/toasts'
import { CardLine } from '../../shared/panel/CardLine'
import { explain } from '../../shared/wording/i18n'

export function SelfTestSection() {
  const { t } = useTranslation()
  const test = useMutation({ mutationFn: () => api.SelfTest(), onError: reportFailure })
  return (
    <>
      <CardLine label={t('settings.selfTest.label')} remark={t('settings.selfTest.means')}>
        <Button disabledBecause={test.isPending && t('changes.working')} onClick={() => test.mutate()}>
          {t('settings.selfTest.run')}
        </Button>
      </CardLine>
      <div role="status" className="self-test selectable">
        {test.data?.map(({ id, status, why }) => (
          <CardLine key={id} label={t(`settings.selfTest.tests.${id}`)} remark={explain(why)}>
            <Badge tone={status === 'skipped' ? 'quiet' : toneOf(status)}>
              {t(`settings.selfTest.status.${status}`)}
            </Badge>
          </CardLine>
        ))}
      </div>
    </>
  )
}
