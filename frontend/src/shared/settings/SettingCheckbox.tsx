import { useState } from 'react'
import { Button } from '../controls/Button'
import { Checkbox } from '../controls/Checkbox'
import { Modal, ModalPage } from '../controls/Modal'
import { useTranslation } from '../wording/i18n'
import { useSaveSettings, useSettings, type SettingOf } from './useSettings'

/** Switching one of these on asks the user to acknowledge its risk, wherever the box is shown. */
const risky: SettingOf<boolean>[] = [
  'archiveRecyclesSnapshots',
  'dshArchiveRecyclesSnapshots',
  'deletePreTick',
  'snapshotPreTick',
]

export function SettingCheckbox({ name, label }: { name: SettingOf<boolean>; label: string }) {
  const { t } = useTranslation()
  const checked = useSettings()[name]
  const save = useSaveSettings()
  const [asking, setAsking] = useState(false)
  const close = () => setAsking(false)
  const acknowledge = () => {
    save({ [name]: true })
    close()
  }
  return (
    <>
      <Checkbox
        label={label}
        checked={checked}
        onChange={(on) => (on && risky.includes(name) ? setAsking(true) : save({ [name]: on }))}
      />
      {asking && (
        <Modal title={t(`settings.risk.${name}.title`)} onClose={close}>
          <ModalPage
            description={t(`settings.risk.${name}.text`)}
            onCancel={close}
            buttons={
              <Button kind="primary" onClick={acknowledge}>
                {t('settings.risk.accept')}
              </Button>
            }
          />
        </Modal>
      )}
    </>
  )
}
