import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import * as api from '../../shared/backend/api'
import { copyText } from '../../shared/backend/system'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { reportFailure } from '../../shared/controls/toasts'
import { CardLine } from '../../shared/panel/CardLine'
import { explain, useTranslation } from '../../shared/wording/i18n'

export function LogLine() {
  const { t } = useTranslation()
  const [isOpen, setOpen] = useState(false)
  return (
    <CardLine label={t('settings.log.title')} remark={t('settings.log.means')}>
      <Button onClick={() => setOpen(true)}>{t('settings.log.show')}</Button>
      <Button onClick={() => void api.Support.RevealLog().catch(reportFailure)}>{t('common.openLocation')}</Button>
      {isOpen && <LogDialog onClose={() => setOpen(false)} />}
    </CardLine>
  )
}

function scrollToEnd(element: HTMLElement | null) {
  element?.scrollTo({ top: element.scrollHeight })
}

function LogDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation()
  const { data, error } = useQuery({ queryKey: ['log'], queryFn: () => api.Support.Log(), gcTime: 0 })
  const text = data?.lines.join('\n') ?? ''
  return (
    <Modal title={t('settings.log.title')} onClose={onClose}>
      <ModalPage
        description={t('settings.log.latest')}
        buttons={
          <>
            <Button disabledBecause={!text && t('settings.log.empty')} onClick={() => copyText(text)}>
              {t('settings.log.copy')}
            </Button>
            <Button kind="primary" onClick={onClose}>
              {t('common.close')}
            </Button>
          </>
        }
      >
        {error && <Callout isWarning>{explain(error)}</Callout>}
        {data && (
          <>
            <pre
              ref={scrollToEnd}
              className="log-lines selectable"
              role="group"
              tabIndex={0}
              aria-label={t('settings.log.title')}
            >
              {text ? data.lines.map((line, place) => <span key={place}>{line}</span>) : t('settings.log.empty')}
            </pre>
            <p className="muted selectable">{data.path}</p>
          </>
        )}
      </ModalPage>
    </Modal>
  )
}
