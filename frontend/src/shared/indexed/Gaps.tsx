import type { Coverage } from '../backend/types'
import { Callout } from '../controls/Callout'
import { ProgressBar } from '../controls/ProgressBar'
import { explain, useTranslation } from '../wording/i18n'
import './indexed.css'

const MOST_SHOWN = 2
const ASK_AGAIN_MS = 1000

/** A query's refetchInterval: its answer fills in while the index catches up. */
export const whileIndexing = ({ state }: { state: { data?: { coverage: Coverage } } }) =>
  state.data?.coverage.pending ? ASK_AGAIN_MS : false

/** Says what an answer from the index leaves out. */
export function Gaps({ coverage: { pending, logs, problems } }: { coverage: Coverage }) {
  const { t } = useTranslation()
  const progress = { done: logs - pending, total: logs }
  return (
    <>
      {pending > 0 && (
        <Callout action={<ProgressBar label={t('common.reading')} progress={progress} />}>
          {t('indexed.indexing', progress)}
        </Callout>
      )}
      {problems.length > 0 && (
        <Callout isWarning>
          {problems.slice(0, MOST_SHOWN).map((problem, place) => (
            <p key={place}>{explain(problem)}</p>
          ))}
          {problems.length > MOST_SHOWN && <p>{t('indexed.moreProblems', { more: problems.length - MOST_SHOWN })}</p>}
        </Callout>
      )}
    </>
  )
}
