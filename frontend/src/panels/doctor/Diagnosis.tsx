import { Wrench } from 'lucide-react'
import { useOverview } from '../../shared/backend/queries'
import { reveal } from '../../shared/backend/system'
import { Button } from '../../shared/controls/Button'
import { explainCause } from '../../shared/conversations/FindingCause'
import type { FindingRow } from '../../shared/conversations/findings'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { SoundCopyOffer } from '../backups/SoundCopyOffer'
import { repair, whyNoRepair } from './repair'

/** All that is known about one finding: the cause, the repair, its cost and the file. */
export function Diagnosis({ row: { name, finding } }: { row: FindingRow }) {
  const { t } = useTranslation()
  const { queue } = useOverview()
  const { path, line, causes, repairs, loses } = finding
  const canRepair = repairs.length > 0
  const facts = {
    cause: causes.map((cause) => (cause.values?.path === path ? explainCause(cause, finding) : explain(cause))),
    repair: canRepair ? repairs.map(explain) : [t('doctor.noRepair')],
    ...(canRepair && { loses: [loses ? explain(loses) : t('doctor.losesNothing')] }),
    file: [line ? t('doctor.atLine', { path, line }) : path],
  }
  return (
    <section className="diagnosis" aria-label={t('doctor.diagnosis')}>
      <div className="panel-bar">
        <h2 className="clipped">{name}</h2>
        <Button onClick={() => reveal(path)}>{t('common.openLocation')}</Button>
        <Button icon={Wrench} disabledBecause={whyNoRepair(finding, queue.items)} onClick={() => repair(finding)}>
          {t('doctor.repairOne')}
        </Button>
      </div>
      <SoundCopyOffer finding={finding} />
      <dl tabIndex={0} className="selectable">
        {Object.entries(facts).map(([fact, sentences]) => (
          <div key={fact}>
            <dt className="muted">{t(`doctor.facts.${fact}`)}</dt>
            <dd className={fact === 'loses' && loses ? 'warning' : undefined}>
              {sentences.map((sentence, place) => (
                <p key={place}>{sentence}</p>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  )
}
