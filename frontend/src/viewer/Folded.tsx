import { Copy } from 'lucide-react'
import { useMemo } from 'react'
import { copyText } from '../shared/backend/system'
import { Badge } from '../shared/controls/Badge'
import { IconButton } from '../shared/controls/Button'
import { explain, useTranslation } from '../shared/wording/i18n'
import { Attachments } from './Attachments'
import { linesOf } from './chunks'
import { diffLines } from './diffLines'
import { Fold } from './Fold'
import { Lines } from './Lines'
import { useWhole, type Entry } from './queries'
import { useCurrentIn } from './useFound'

const parts = ['text', 'diff', 'code', 'result'] as const

/** A tool call, injected context or a compaction's summary: one line until it is opened. */
export function Folded({ entry }: { entry: Entry }) {
  const { t } = useTranslation()
  const isCall = entry.kind === 'call'
  const label = (
    <>
      <span className={isCall ? 'said tool-name' : 'said'} data-part={isCall ? 'label' : undefined}>
        {isCall ? entry.name : t(`viewer.${entry.kind}`)}
      </span>
      <bdi className="said clipped" data-part="label">
        {isCall ? entry.summary : entry.name && `· ${entry.name}`}
      </bdi>
      {isCall && entry.outcome === 'failed' && <Badge tone="warning">{t('viewer.callFailed')}</Badge>}
      {isCall && !entry.outcome && <Badge>{t('viewer.noResult')}</Badge>}
    </>
  )
  return (
    <div className={entry.nested ? 'is-nested' : undefined}>
      <Fold name={`entry:${entry.index}`} label={label} found={useCurrentIn(entry.index, ...parts)}>
        <Details entry={entry} />
      </Fold>
    </div>
  )
}

function Details({ entry }: { entry: Entry }) {
  const { t } = useTranslation()
  const { whole, error } = useWhole(entry, true)
  if (!whole) return <p className="muted">{error ? explain(error) : t('common.reading')}</p>
  return (
    <>
      {parts.map((part) => whole[part] && <Output key={part} entry={whole} part={part} />)}
      <Attachments all={whole.attachments} />
    </>
  )
}

function Output({ entry, part }: { entry: Entry; part: (typeof parts)[number] }) {
  const { t } = useTranslation()
  const text = entry[part]
  // Where DSH recorded which lines a write changed, the whole file follows them.
  const isFile = part === 'code' && entry.writes
  const isAdded = isFile && !entry.diff
  const isDiff = part === 'diff' || isAdded
  const lines = useMemo(
    () => (part === 'diff' ? diffLines(text) : linesOf(text, isAdded ? 'added' : 'same')),
    [text, part, isAdded],
  )
  const name = isFile ? 'file' : part
  const label = t(`viewer.parts.${name}`)
  return (
    <>
      {(part === 'result' || (isFile && !isAdded)) && <p className="muted">{label}</p>}
      <div className="code-block">
        <Lines
          {...{ lines, label, part, isDiff }}
          className={isDiff ? 'diff' : 'output'}
          syntax={part === 'code' || part === 'diff' ? entry.syntax : undefined}
          current={useCurrentIn(entry.index, part)}
        />
        <IconButton icon={Copy} label={t(`viewer.copyPart.${name}`)} onClick={() => copyText(text)} />
      </div>
    </>
  )
}
