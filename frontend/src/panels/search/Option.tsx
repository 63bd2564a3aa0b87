import { useEffect, useRef, type ReactNode } from 'react'
import { useTranslation } from '../../shared/wording/i18n'
import type { Command } from '../commands'

export interface OptionProps {
  id: string
  isCurrent: boolean
  onOpen: () => void
}

/** A line of the list under the field, which keeps the focus. */
export function Option({ id, isCurrent, onOpen, ...line }: OptionProps & { className: string; children: ReactNode }) {
  const element = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (isCurrent) element.current?.scrollIntoView({ block: 'nearest' })
  }, [isCurrent])
  return <div {...line} ref={element} id={id} role="option" aria-selected={isCurrent} onClick={onOpen} />
}

export function CommandLine({ command: { name, means, icon: Icon }, ...option }: OptionProps & { command: Command }) {
  const { t } = useTranslation()
  return (
    <Option {...option} className="hit command">
      <Icon className="muted" />
      <strong>{t(name)}</strong> <span className="muted clipped">{t(means)}</span>
    </Option>
  )
}
