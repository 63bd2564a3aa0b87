import { useMemo, useState } from 'react'
import { setPreferences, usePreference } from '../settings/preferences'
import { normalizeLayout, type Layout } from './layout'

export interface LayoutControl {
  layout: Layout
  /** Shows a layout without storing it, while an edge is being dragged. */
  preview: (layout: Layout | null) => void
  store: (layout: Layout | null) => void
}

/** The one column layout that every table shares. */
export function useLayout(): LayoutControl {
  const stored: unknown = usePreference('columns')
  const saved = useMemo(() => normalizeLayout(stored), [stored])
  const [draft, preview] = useState<Layout | null>(null)
  return useMemo(
    () => ({
      layout: draft ?? saved,
      preview,
      store(columns) {
        setPreferences({ columns })
        preview(null)
      },
    }),
    [draft, saved],
  )
}
