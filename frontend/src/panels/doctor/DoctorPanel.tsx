import { CircleCheck, Info, Wrench } from 'lucide-react'
import { useMemo } from 'react'
import { useDamage, useLastTrial, useOverview } from '../../shared/backend/queries'
import type { Finding } from '../../shared/backend/types'
import { reviewAll, stage } from '../../shared/changes/changes'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { ConversationTable } from '../../shared/conversations/ConversationTable'
import { FindingCause } from '../../shared/conversations/FindingCause'
import { findingRow, type FindingRow } from '../../shared/conversations/findings'
import { pathItems } from '../../shared/conversations/menu'
import { useConversationsById } from '../../shared/conversations/useConversationsById'
import { Footer, Panel } from '../../shared/panel/Panel'
import { useAsked } from '../../shared/panel/visit'
import { preferences } from '../../shared/settings/preferences'
import { useTranslation } from '../../shared/wording/i18n'
import { useDamageCount } from '../counts'
import { CannotStart } from './CannotStart'
import { DeepCheckBar } from './DeepCheckBar'
import { Diagnosis } from './Diagnosis'
import { repair, whyNoRepair } from './repair'
import { StartBar } from './StartBar'
import { useDeepCheck, type DeepCheck } from './useDeepCheck'
import './doctor.css'

export function DoctorPanel() {
  const { t } = useTranslation()
  const damage = useDamage()
  const count = useDamageCount()
  const conversations = useConversationsById()
  const queue = useOverview().queue.items
  const check = useDeepCheck()
  useAsked('check', () => check.state === 'running' || check.run())
  const rows = useMemo(
    () =>
      (damage.data ?? []).map((finding): FindingRow => ({
        ...findingRow(finding, t),
        // Only conversations have a known size.
        ...(finding.files === 0 && { bytes: undefined, files: undefined }),
        conversation: conversations.get(finding.id ?? ''),
      })),
    [damage.data, conversations, t],
  )
  const canRepair = rows.some(({ finding }) => !finding.note && !whyNoRepair(finding, queue))

  // Its preview reads every log anyway. This way the wait shows progress and can be cancelled.
  async function repairAll() {
    if ((await check.run()) && preferences.get().panel === 'doctor' && !stage.get()) reviewAll({ action: 'repair' })
  }

  return (
    <Panel id="doctor">
      <CannotStart />
      <DeepCheckBar check={check} />
      <StartBar />
      {damage.isSuccess && rows.length === 0 ? (
        <Healthy check={check} />
      ) : (
        <>
          <ConversationTable
            label={t('doctor.list')}
            rows={rows}
            source={damage}
            firstSort={{ column: 'name', descending: false }}
            timeMeaning={t('table.time.created')}
            empty={t('doctor.healthy.quick.title')}
            note={({ finding }) => <DamageNote finding={finding} />}
            details={(row) => <Diagnosis row={row} />}
            menu={({ finding, conversation }) => [
              {
                label: t('doctor.repairOne'),
                icon: Wrench,
                disabledBecause: whyNoRepair(finding, queue),
                run: () => repair(finding),
              },
              ...(conversation ? [] : pathItems(finding.path)),
            ]}
          />
          <Footer
            buttons={
              <Button
                kind="primary"
                icon={Wrench}
                disabledBecause={
                  check.state === 'running' ? t('doctor.deep.running') : !canRepair && t('doctor.nothingToRepair')
                }
                onClick={() => void repairAll()}
              >
                {t('doctor.repairAll')}
              </Button>
            }
          >
            {rows.length > 0 && <span className="muted">{t('doctor.damaged', { count })}</span>}
            {rows.length > count && <span className="muted">{t('doctor.notes', { count: rows.length - count })}</span>}
          </Footer>
        </>
      )}
    </Panel>
  )
}

function DamageNote({ finding }: { finding: Finding }) {
  const { t } = useTranslation()
  const weight = finding.note ? 'note' : finding.stopsDsh ? 'stopsDsh' : 'damaged'
  return (
    <>
      <Badge tone={finding.note ? 'quiet' : 'warning'}>{t(`doctor.weights.${weight}`)}</Badge>
      {finding.soundCopy && <Badge tone="accent">{t('backups.offer.badge')}</Badge>}
      <FindingCause finding={finding} />
    </>
  )
}

function Healthy({ check: { state, read, unread } }: { check: DeepCheck }) {
  const { t } = useTranslation()
  const depth = state === 'running' ? 'soFar' : state !== 'finished' ? 'quick' : unread > 0 ? 'outdated' : 'deep'
  const trial = useLastTrial().data
  const start = !trial ? 'notTried' : trial.outcome === 'started' ? 'started' : 'failed'
  return (
    <div className="panel-body placeholder healthy">
      {start === 'failed' ? <Info /> : <CircleCheck className="accent" />}
      <h2>{t(start === 'failed' ? 'doctor.healthy.unexplained' : `doctor.healthy.${depth}.title`)}</h2>
      {start !== 'failed' && <p>{t(`doctor.healthy.${depth}.text`, { read, total: read + unread })}</p>}
      <p>{t(`doctor.healthy.start.${start}`)}</p>
    </div>
  )
}
