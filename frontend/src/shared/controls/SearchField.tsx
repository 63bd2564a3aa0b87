import { Search } from 'lucide-react'
import { useTranslation } from '../wording/i18n'
import './controls.css'

interface Props {
  label?: string
  value: string
  onChange: (value: string) => void
}

export function SearchField({ label, value, onChange }: Props) {
  const { t } = useTranslation()
  return (
    <span className="search">
      <Search />
      <input
        type="search"
        className="field"
        aria-label={label ?? t('common.search')}
        placeholder={label ?? t('common.search')}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Escape' || !value) return
          event.preventDefault()
          onChange('')
        }}
      />
    </span>
  )
}
