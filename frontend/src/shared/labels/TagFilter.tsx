import { useMemo } from 'react'
import type { Conversation } from '../backend/types'
import { DropDown } from '../controls/DropDown'
import { useTranslation } from '../wording/i18n'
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
  const options = [
    { value: '', label: t('labels.filter.any') },
    ...tags.map((tag) => ({ value: tag, label: t('labels.filter.option', { tag, have: counts.get(tag) ?? 0 }) })),
  ]
  return <DropDown className="tag-filter" label={t('labels.filter.label')} {...{ value, options, onChange }} />
}
