import { Plug } from 'lucide-react'
import { useOverview } from '../shared/backend/queries'
import { reviewConnect } from '../shared/changes/changes'
import { Button } from '../shared/controls/Button'
import { useTranslation } from '../shared/wording/i18n'
import { closeQuestion } from './rewind'

/** Offers the bridge, unless it is installed already. */
export function ConnectButton() {
  const { t } = useTranslation()
  const connect = () => {
    closeQuestion()
    reviewConnect()
  }
  return (
    useOverview().bridge !== 'current' && (
      <Button icon={Plug} onClick={connect}>
        {t('bridge.connect')}
      </Button>
    )
  )
}
