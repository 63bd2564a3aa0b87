import { useMutation } from '@tanstack/react-query'
import { RefreshCw } from 'lucide-react'
import * as api from '../backend/api'
import { reload, rescan } from '../backend/queries'
import { useNow } from '../clock'
import { Button } from '../controls/Button'
import { asNewTry } from '../controls/toasts'
import { MINUTE } from '../time'
import { useTranslation } from '../wording/i18n'

export function RefreshButton({ subject }: { subject: string }) {
  const { t } = useTranslation()
  const refresh = useMutation({
    mutationFn: () => api.App.Scan().finally(reload),
    onSuccess: rescan,
    ...asNewTry('refresh'),
  })
  const isFresh = useNow() - refresh.submittedAt < MINUTE / 2
  return (
    <>
      <span className="muted clipped" role="status">
        {refresh.isPending
          ? t('common.refreshing')
          : refresh.isSuccess && isFresh && t('common.refreshed', { subject })}
      </span>
      <Button
        icon={RefreshCw}
        disabledBecause={refresh.isPending && t('common.refreshing')}
        onClick={() => refresh.mutate()}
      >
        {t('common.refresh')}
      </Button>
    </>
  )
}
