import { useMemo } from 'react'
import { useTranslation } from 'react-i18next'
import type { Conversation } from '../backend/types'
import { countTags } from './tags'

interface Props {
  among: { conversation: Conversation }[]
  /** Empty for any. */
  value: string
  onChange: (tag: string) => void
}

/** It is absent until there is a tag. One that is chosen stays, so that the list says why it is empty. */
export function TagFilter({ among, value, onChange }: Props) {
  const { t } = useTranslation()
  const counts = useMemo(() => countTags(among.map(({ conversation }) => conversation)), [among])
  const tags = [...new Set([...counts.keys(), value])].filter(Boolean)
  if (tags.length === 0) return null
  return (
    <select
      className="field tag-filter"
      aria-label={t('labels.filter.label')}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      <option value="">{t('labels.filter.any')}</option>
      {tags.map((tag) => (
        <option key={tag} value={tag}>
          {t('labels.filter.option', { tag, have: counts.get(tag) ?? 0 })}
        </option>
      ))}
    </select>
  )
}
