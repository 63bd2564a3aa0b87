import { DAY, HOUR, MINUTE } from '../time'
import { currentLanguage, t } from './i18n'

export const NO_VALUE = '—'

/** Making a formatter costs far more than using it, so each is made once for a language, when it is first needed. */
function perLanguage<T>(make: (locale: string) => T) {
  let english: T | undefined
  let chinese: T | undefined
  return () => (currentLanguage() === 'zh-CN' ? (chinese ??= make('zh-CN')) : (english ??= make('en-GB')))
}

const numbers = (options: Intl.NumberFormatOptions) => perLanguage((locale) => new Intl.NumberFormat(locale, options))
const dates = (options: Intl.DateTimeFormatOptions) => perLanguage((locale) => new Intl.DateTimeFormat(locale, options))

const whole = numbers({ maximumFractionDigits: 0 })
const tenths = numbers({ maximumFractionDigits: 1 })
const brief = numbers({ notation: 'compact', maximumSignificantDigits: 3 })
const percent = numbers({ style: 'percent', minimumFractionDigits: 1 })
const money = numbers({ minimumFractionDigits: 2, maximumFractionDigits: 2 })
const smallChange = numbers({ maximumSignificantDigits: 2 })
const thisYear = dates({ month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' })
const otherYear = dates({ dateStyle: 'medium' })
const month = dates({ year: 'numeric', month: 'long' })
const hour = dates({ hour: '2-digit', minute: '2-digit' })
const day = dates({ month: 'short', day: 'numeric' })
const digits = dates({ dateStyle: 'short' })
const full = dates({ dateStyle: 'full', timeStyle: 'medium' })
const collator = perLanguage((locale) => new Intl.Collator(locale, { numeric: true, sensitivity: 'base' }))

export const formatCount = (count: number) => whole().format(count)

export const formatBriefly = (count: number) => brief().format(count)

export const formatShare = (share: number) => percent().format(share)

export const formatMoney = (amount: number) => (amount > 0 && amount < 0.01 ? smallChange() : money()).format(amount)

export const compareText = (a: string, b: string) => collator().compare(a, b)

const byteUnits = ['B', 'KB', 'MB', 'GB', 'TB']

export function formatBytes(bytes: number): string {
  let amount = bytes
  let unit = 0
  while (Math.round(amount) >= 1024 && unit < byteUnits.length - 1) {
    amount /= 1024
    unit++
  }
  return `${(amount < 10 ? tenths() : whole()).format(amount)} ${byteUnits[unit]}`
}

export function formatIdle(ms: number): string {
  if (ms >= DAY) return t('common.idle.days', { count: Math.floor(ms / DAY) })
  if (ms >= HOUR) return t('common.idle.hours', { count: Math.floor(ms / HOUR) })
  return t('common.idle.minutes', { count: Math.max(0, Math.floor(ms / MINUTE)) })
}

/** A damaged log can hold a time that no Date can. */
const isDate = (time: number) => !Number.isNaN(new Date(time).getTime())

export function formatTime(time: number, now: number): string {
  if (!isDate(time)) return NO_VALUE
  const sameYear = new Date(time).getFullYear() === new Date(now).getFullYear()
  return (sameYear ? thisYear() : otherYear()).format(time)
}

/** For a narrow column: today's hour, or else the date alone. */
export function formatShortTime(time: number, now: number): string {
  if (!isDate(time)) return NO_VALUE
  const [then, today] = [new Date(time), new Date(now)]
  if (then.toDateString() === today.toDateString()) return hour().format(time)
  return (then.getFullYear() === today.getFullYear() ? day() : digits()).format(time)
}

export const formatDay = (time: number) => (isDate(time) ? otherYear().format(time) : NO_VALUE)

export const formatMonth = (time: number) => (isDate(time) ? month().format(time) : NO_VALUE)

export const formatFullTime = (time: number) => (isDate(time) ? full().format(time) : NO_VALUE)
