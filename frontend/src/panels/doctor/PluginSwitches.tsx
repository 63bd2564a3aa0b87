import { usePluginSwitches } from '../../shared/backend/queries'
import { review } from '../../shared/changes/changes'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { CardLine } from '../../shared/panel/CardLine'
import { explain, useTranslation } from '../../shared/wording/i18n'

/** Lists the plugins that did not come with DSH, each with its switch. */
export function PluginSwitches({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation()
  const { data: plugins, error } = usePluginSwitches()
  function turn(id: string, on: boolean) {
    onClose()
    review({ action: 'switch-plugin', ids: [id], on })
  }
  return (
    <Modal title={t('doctor.plugins.title')} onClose={onClose}>
      <ModalPage
        description={error ? explain(error) : t(plugins?.length === 0 ? 'doctor.plugins.none' : 'doctor.plugins.about')}
        buttons={<Button onClick={onClose}>{t('common.close')}</Button>}
      >
        {!!plugins?.length && (
          <div className="card start-plugins">
            {plugins.map(({ id, name, profile, on }) => (
              <CardLine
                key={id}
                label={<bdi>{name}</bdi>}
                remark={profile ? t('doctor.plugins.profile', { profile }) : t('doctor.plugins.everyProfile')}
              >
                {!on && <Badge tone="warning">{t('doctor.plugins.off')}</Badge>}
                <Button onClick={() => turn(id, !on)}>
                  {t(on ? 'doctor.plugins.switchOff' : 'doctor.plugins.switchOn')}
                </Button>
              </CardLine>
            ))}
          </div>
        )}
      </ModalPage>
    </Modal>
  )
}
