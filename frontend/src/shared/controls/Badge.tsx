import './controls.css'

interface Props {
  tone?: 'quiet' | 'accent' | 'warning' | 'danger'
  hint?: string
  children: string
}

export function Badge({ tone = 'quiet', hint, children }: Props) {
  return (
    <span className={`badge ${tone}`} title={hint ?? children}>
      {children}
    </span>
  )
}
