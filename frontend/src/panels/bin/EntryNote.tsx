import type { BinEntry } from '../../shared/backend/types'
import { Badge } from '../../shared/controls/Badge'
import { explain, joinSentences, useTranslation } from '../../shared/wording/i18n'

const MOST_NAMED = 20

/** What an entry holds, and why it is in the bin. */
export function EntryNote({ entry, isSetAside }: { entry: BinEntry; isSetAside: boolean }) {
  const { t } = useTranslation()
  const kind = entry.backup ? 'replaced' : isSetAside ? 'set-aside' : entry.kind
  const hasOwnSentence = entry.state === 'kept' && ['rollback', 'files', 'repair'].includes(entry.kind)
  const saysState = !entry.why || entry.state === 'not-recycled'
  const sentence = joinSentences([
    saysState && t(`bin.states.${hasOwnSentence ? kind : entry.state}`),
    entry.why && explain(entry.why),
  ])
  return (
    <>
      <Badge tone={entry.why || isSetAside ? 'warning' : 'quiet'}>{t(`bin.kinds.${kind || 'unreadable'}`)}</Badge>
      {entry.files.length > 0 && entry.kind !== 'repair' && (
        <Badge tone="accent" hint={entry.files.slice(0, MOST_NAMED).join('\n')}>
          {t('bin.projectFiles', { count: entry.files.length })}
        </Badge>
      )}
      <span className="clipped" title={sentence}>
        {sentence}
      </span>
    </>
  )
}
