import { Search } from 'lucide-react'
import { useTranslation } from 'react-i18next'
import './controls.css'

export function SearchField({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const { t } = useTranslation()
  return (
    <span className="search">
      <Search />
      <input
        type="search"
        className="field"
        aria-label={t('common.search')}
        placeholder={t('common.search')}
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
