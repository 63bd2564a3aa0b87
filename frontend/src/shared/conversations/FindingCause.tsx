import type { Finding, Reason } from '../backend/types'
import { explain } from '../wording/i18n'

/** Shortens paths, to keep the sentence readable. A damaged file keeps its name, any other path its last two parts. */
export function explainCause(cause: Reason, finding: Finding): string {
  const whole = cause.values?.path
  if (!whole) return explain(cause)
  const isItsFile = finding.kind === 'damaged' && whole === finding.path
  const path = isItsFile ? whole.replace(/^.*[\\/]/, '') : whole.replace(/^.+(?=([\\/][^\\/]+){2}$)/, '…')
  return explain({ ...cause, values: { ...cause.values, path } })
}

/** The first cause, on one line. The tooltip has its whole path. */
export function FindingCause({ finding }: { finding: Finding }) {
  return (
    <span className="clipped" title={explain(finding.why ?? finding.detail)}>
      {finding.why ? explainCause(finding.why, finding) : finding.detail}
    </span>
  )
}
