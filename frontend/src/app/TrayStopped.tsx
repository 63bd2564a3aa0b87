import { useMutation, useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { EventsOn } from '../../wailsjs/runtime/runtime'
import * as api from '../shared/backend/api'
import { Button } from '../shared/controls/Button'
import { Callout } from '../shared/controls/Callout'
import { asNewTry } from '../shared/controls/toasts'
import { useTranslation } from '../shared/wording/i18n'

/** Says that the tray's process has died, for as long as no other answers. */
export function TrayStopped() {
  const { t } = useTranslation()
  const { data: hasTray, refetch } = useQuery({ queryKey: ['tray'], queryFn: () => api.Homes.HasTray() })
  const start = useMutation({ mutationFn: () => api.Homes.StartTray(), ...asNewTry('tray') })
  useEffect(() => EventsOn('tray', () => void refetch()), [refetch])
  if (hasTray !== false) return null
  const button = (
    <Button disabledBecause={start.isPending && t('frame.tray.starting')} onClick={() => start.mutate()}>
      {t('frame.tray.start')}
    </Button>
  )
  return (
    <div role="alert" className="tray-stopped">
      <Callout isWarning action={button}>
        {t('frame.tray.stopped')}
      </Callout>
    </div>
  )
}
