import { useMemo } from 'react'
import { useTranslation } from '../shared/wording/i18n'
import { linesOf } from './chunks'
import { Lines } from './Lines'
import { useCurrentIn } from './useFound'

/** A longer message would hold up the window if it were laid out at once. */
const LONGEST_IN_PLACE = 100_000

interface Props {
  text: string
  entry: number
  part: string
  className?: string
}

/** A message as it was typed. */
export function PlainText({ text, entry, part, className = '' }: Props) {
  const { t } = useTranslation()
  const current = useCurrentIn(entry, part)
  const lines = useMemo(() => text.length > LONGEST_IN_PLACE && linesOf(text), [text])
  if (lines) return <Lines {...{ lines, part, current }} label={t('viewer.longText')} className={`said ${className}`} />
  return (
    <div className={`said plain-text selectable ${className}`} dir="auto" data-part={part}>
      {text}
    </div>
  )
}
