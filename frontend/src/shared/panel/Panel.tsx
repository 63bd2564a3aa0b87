import { useId, type ReactNode } from 'react'
import { standToastsOn } from '../controls/toastRoom'
import { useTranslation } from '../wording/i18n'
import { Problems, Warnings } from './Problems'
import { RefreshButton } from './RefreshButton'
import './panel.css'

/** A panel's frame. The locale file named `id` gives its `title`, and in `refreshed` what Refresh reads again. */
export function Panel({ id, children }: { id: string; children: ReactNode }) {
  const { t } = useTranslation()
  const titleId = useId()
  return (
    <section className="panel" aria-labelledby={titleId}>
      <header className="panel-header">
        <h1 id={titleId}>{t(`${id}.title`)}</h1>
        <RefreshButton subject={t(`${id}.refreshed`)} />
      </header>
      <Problems />
      <Warnings />
      {children}
    </section>
  )
}

/** Controls above the table, with a summary of the list at the far end. */
export function Toolbar({ summary, children }: { summary?: string; children: ReactNode }) {
  return (
    <div className="panel-bar">
      {children}
      {summary && <span className="panel-bar-end muted">{summary}</span>}
    </div>
  )
}

export function Footer({ buttons, children }: { buttons: ReactNode; children?: ReactNode }) {
  return (
    <div ref={standToastsOn} className="panel-bar panel-footer">
      {children}
      <div className="panel-bar-end inline">{buttons}</div>
    </div>
  )
}

/** A scrolling body for a panel that has no table. */
export function Page({ children }: { children: ReactNode }) {
  return (
    <div className="panel-page">
      <div>{children}</div>
    </div>
  )
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="page-section" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  )
}
