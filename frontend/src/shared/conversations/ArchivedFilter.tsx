import { Segments } from '../controls/Segments'
import { useTranslation } from '../wording/i18n'

const filters = ['all', 'archived', 'active'] as const

export type Filter = (typeof filters)[number]

export const passes = (filter: Filter, archived: boolean) => filter === 'all' || archived === (filter === 'archived')

export function ArchivedFilter({ value, onChange }: { value: Filter; onChange: (filter: Filter) => void }) {
  const { t } = useTranslation()
  const options = filters.map((filter) => ({ value: filter, label: t(`favorites.filters.${filter}`) }))
  return <Segments label={t('favorites.filter')} value={value} options={options} onChange={onChange} />
}
