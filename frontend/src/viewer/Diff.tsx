import { useQuery } from '@tanstack/react-query'
import { useMemo, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../shared/controls/Button'
import { diffLines } from './diffLines'
import './diff.css'

const LINES_AT_ONCE = 400
const loadHighlight = async () => ({ lines: (await import('./highlight')).highlight })
const signs = { added: '+', removed: '−', same: '', hunk: '', remark: '' }

/** Draws the text of a unified diff. `label` is the file's path, which also tells its language. */
export function Diff({ text, label }: { text: string; label: string }) {
  const { t } = useTranslation()
  const lines = useMemo(() => diffLines(text), [text])
  const [limit, setLimit] = useState(LINES_AT_ONCE)
  const highlight = useQuery({ queryKey: ['highlight'], queryFn: loadHighlight, gcTime: Infinity }).data
  const coloured = useMemo(() => highlight?.lines(lines.slice(0, limit), label), [highlight, lines, limit, label])
  const isNumbered = lines.some((line) => (line.before ?? line.after) !== undefined)
  return (
    <div className="diff" role="group" aria-label={label} tabIndex={0}>
      {lines.slice(0, limit).map(({ kind, text, before, after }, place) => (
        <div key={place} className={`diff-line ${kind}`}>
          {isNumbered && <span className="diff-number">{before}</span>}
          {isNumbered && <span className="diff-number">{after}</span>}
          <span className="diff-sign">{signs[kind]}</span>
          <span className="selectable">
            {coloured?.get(lines[place]!)?.map((token, at) => (
              <span key={at} className={token.className}>
                {token.text}
              </span>
            )) ?? (kind === 'hunk' ? '⋯' : text)}
          </span>
        </div>
      ))}
      {lines.length > limit && (
        <Button kind="link" onClick={() => setLimit(limit * 4)}>
          {t('viewer.moreLines', { count: lines.length - limit })}
        </Button>
      )}
    </div>
  )
}
