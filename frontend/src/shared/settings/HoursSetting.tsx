import { useState } from 'react'
import { DropDown } from '../controls/DropDown'
import { NumberField } from '../controls/NumberField'
import { useTranslation } from '../wording/i18n'
import { useRange, useSaveSettings, useSettings, type SettingOf } from './useSettings'

const HOURS_A_DAY = 24

/** A threshold that is stored in hours and entered in hours or days. */
export function HoursSetting({ name, label }: { name: SettingOf<number>; label: string }) {
  const { t } = useTranslation()
  const hours = useSettings()[name]
  const { max } = useRange(name)
  const save = useSaveSettings()
  const [prefersHours, setPrefersHours] = useState(hours % HOURS_A_DAY !== 0)
  const unit = prefersHours || hours % HOURS_A_DAY !== 0 ? 1 : HOURS_A_DAY
  const enter = (amount: number, nextUnit: number) => {
    setPrefersHours(nextUnit === 1)
    save({ [name]: Math.min(max, amount * nextUnit) })
  }
  return (
    <span className="inline">
      <NumberField label={label} value={hours / unit} max={max / unit} onChange={(amount) => enter(amount, unit)} />
      <DropDown
        label={t('common.unitOf', { label })}
        value={unit}
        options={[
          { value: 1, label: t('common.hours') },
          { value: HOURS_A_DAY, label: t('common.days') },
        ]}
        onChange={(nextUnit) => enter(hours / unit, nextUnit)}
      />
    </span>
  )
}
