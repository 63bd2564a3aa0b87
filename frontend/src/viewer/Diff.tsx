import { useMemo } from 'react'
import { explain, useTranslation } from '../shared/wording/i18n'
import { diffLines } from './diffLines'
import { Lines } from './Lines'

/** Draws the text of a unified diff. `label` is the file's path, which also tells its language. */
export function Diff({ text, label }: { text: string; label: string }) {
  const lines = useMemo(() => diffLines(text), [text])
  return <Lines lines={lines} label={label} className="diff" syntax={label} isDiff />
}

/** A diff that is asked for, and has no text until it comes. `why` says what it does not show. */
export function ReadDiff({ text, why, label }: { text?: string; why: unknown; label: string }) {
  const { t } = useTranslation()
  const note = why ? explain(why) : !text && t(text === undefined ? 'common.reading' : 'history.noLines')
  return (
    <>
      {note && <p className="muted selectable">{note}</p>}
      {text && <Diff text={text} label={label} />}
    </>
  )
}
