import { useTranslation } from '../wording/i18n'

const destinations = ['recycle', 'bin', 'permanent']

export function Destinations({ value, onChange }: { value: string; onChange: (to: string) => void }) {
  const { t } = useTranslation()
  return (
    <div className="destinations" role="radiogroup" aria-label={t('changes.destination')}>
      {destinations.map((to) => (
        <label key={to} className="choice">
          <input type="radio" name="destination" checked={value === to} onChange={() => onChange(to)} />
          <span>
            {t(`changes.to.${to}`)} <span className="muted">{t(`changes.toMeans.${to}`)}</span>
          </span>
        </label>
      ))}
    </div>
  )
}
