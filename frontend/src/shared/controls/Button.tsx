import type { LucideIcon } from 'lucide-react'
import { use, type ComponentProps } from 'react'
import { t } from '../wording/i18n'
import { Hint } from './Hint'
import { DialogIsSurfacing } from './surfacing'
import './controls.css'

interface Props extends Omit<ComponentProps<'button'>, 'disabled' | 'className'> {
  kind?: 'plain' | 'primary' | 'danger' | 'link'
  icon?: LucideIcon
  /** Disables the button and gives the reason. It stays focusable, so that keyboard users can read that too. */
  disabledBecause?: string | false
}

export function Button({ kind = 'plain', icon: Icon, disabledBecause, onClick, children, ...rest }: Props) {
  const isTooSoon = use(DialogIsSurfacing) && (kind === 'primary' || kind === 'danger')
  const why = disabledBecause || (isTooSoon ? t('alerts.justChanged') : undefined)
  return (
    <Hint text={why}>
      <button
        type="button"
        className={`button ${kind}`}
        aria-disabled={!!why}
        // A form's button would otherwise submit it.
        onClick={why ? (event) => event.preventDefault() : onClick}
        {...rest}
      >
        {Icon && <Icon />}
        {children}
      </button>
    </Hint>
  )
}

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  )
}
