import { Plug } from 'lucide-react'
import { useOverview } from '../backend/queries'
import { reviewConnect, reviewDisconnect } from '../changes/changes'
import { Button } from '../controls/Button'
import { CardLine } from '../panel/CardLine'
import { useTranslation } from '../wording/i18n'

/** Shows the bridge's state, with the buttons that apply to it. */
export function BridgeLine({ offersRemoval }: { offersRemoval?: boolean }) {
  const { t } = useTranslation()
  const { bridge, host, awaitsPage } = useOverview()
  if (host.readOnly) return null
  const state = bridge === 'current' && host.state !== 'stopped' ? host.state : bridge
  return (
    <CardLine
      label={t(`bridge.state.${state}`)}
      remark={t(`bridge.means.${awaitsPage && state === 'bridged' ? 'reload' : state}`)}
    >
      {offersRemoval && bridge !== 'absent' && <Button onClick={reviewDisconnect}>{t('bridge.disconnect')}</Button>}
      {bridge !== 'current' && (
        <Button kind="primary" icon={Plug} onClick={reviewConnect}>
          {t(bridge === 'absent' ? 'bridge.connect' : 'bridge.reconnect')}
        </Button>
      )}
    </CardLine>
  )
}
