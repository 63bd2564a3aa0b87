import { lazy, Suspense, useState } from 'react'
import { useChangesSince, useRestorePoints } from '../../shared/backend/queries'
import { review } from '../../shared/changes/changes'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { DropDown } from '../../shared/controls/DropDown'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { formatFullTime } from '../../shared/wording/format'
import { explain, useTranslation } from '../../shared/wording/i18n'

/** Shows what has changed since a good start, and leads to going back. */
export function RestorePoints({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation()
  const { data: points = [], error } = useRestorePoints()
  const [chosen, setChosen] = useState<string>()
  const point = points.find(({ id }) => id === chosen) ?? points[0]
  function goBack(id: string) {
    onClose()
    review({ action: 'go-back', ids: [id] })
  }
  return (
    <Modal title={t('doctor.points.title')} onClose={onClose}>
      <ModalPage
        description={error ? explain(error) : t(point ? 'doctor.points.about' : 'doctor.points.none')}
        buttons={
          <>
            <Button onClick={onClose}>{t('common.close')}</Button>
            {point && (
              <Button
                kind="primary"
                disabledBecause={point.changed === 0 && t('doctor.points.same')}
                onClick={() => goBack(point.id)}
              >
                {t('doctor.points.goBack')}
              </Button>
            )}
          </>
        }
      >
        {point && (
          <>
            <DropDown
              label={t('doctor.points.choose')}
              value={point.id}
              options={points.map(({ id, profile, startedAt }) => ({
                value: id,
                label: t('doctor.points.option', { time: formatFullTime(startedAt), profile }),
              }))}
              onChange={setChosen}
            />
            <ChangesSince key={point.id} point={point.id} />
          </>
        )}
      </ModalPage>
    </Modal>
  )
}

const Diff = lazy(async () => ({ default: (await import('../../viewer/Diff')).Diff }))

function ChangesSince({ point }: { point: string }) {
  const { t } = useTranslation()
  const { data, error } = useChangesSince(point)
  if (error) return <Callout isWarning>{explain(error)}</Callout>
  if (!data) return null
  return (
    <div className="stack start-list">
      {data.files.map(({ name, change, diff }) => (
        <div key={name} className="stack start-file">
          <div className="inline">
            <bdi className="clipped">{name}</bdi>
            <Badge>{t(`doctor.points.change.${change}`)}</Badge>
          </div>
          {diff ? (
            <Suspense>
              <Diff text={diff} label={name} />
            </Suspense>
          ) : (
            <p className="muted">{t('doctor.points.endings')}</p>
          )}
        </div>
      ))}
      <p className="muted">{t(data.files.length > 0 ? 'doctor.points.hidden' : 'doctor.points.same')}</p>
      {data.credentials.map((name) => (
        <p key={name} className="muted">
          {t('doctor.points.credentials', { name })}
        </p>
      ))}
    </div>
  )
}
