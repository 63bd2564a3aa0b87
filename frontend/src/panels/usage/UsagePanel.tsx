import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { Coins, Download } from 'lucide-react'
import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import * as api from '../../shared/backend/api'
import { useKept } from '../../shared/backend/kept'
import { announceExport } from '../../shared/backend/system'
import type { Prices, Usage } from '../../shared/backend/types'
import { Button } from '../../shared/controls/Button'
import { Empty, Reading, Unreadable } from '../../shared/controls/Placeholder'
import { Segments } from '../../shared/controls/Segments'
import { reportFailure, showToast } from '../../shared/controls/toasts'
import { Gaps, whileIndexing } from '../../shared/indexed/Gaps'
import { useScope } from '../../shared/indexed/useScope'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import { useAsked } from '../../shared/panel/visit'
import { formatBriefly } from '../../shared/wording/format'
import { DayChart } from './DayChart'
import { figureLabel, figureNames, formatFigure } from './figures'
import { PricesDialog } from './PricesDialog'
import { DiskTable, TokenTable } from './tables'
import './usage.css'

const views = ['day', 'workspace', 'model', 'conversation', 'disk'] as const

export function UsagePanel() {
  const { t } = useTranslation()
  const { scope, controls } = useScope(30)
  const [view, setView] = useKept<(typeof views)[number]>('view', 'day')
  const [editing, setEditing] = useState<Prices | null>(null)
  const showsDisk = view === 'disk'
  const request = { ...scope, by: showsDisk ? 'workspace' : view, noWait: true }
  const { data: usage, error } = useQuery({
    queryKey: ['home', 'usage', request],
    queryFn: () => api.Usage.Report(request),
    placeholderData: keepPreviousData,
    refetchInterval: whileIndexing,
  })
  useAsked('disk', () => setView('disk'))
  const openPrices = () => void api.Usage.Prices().then(setEditing, reportFailure)
  const sayNoModels = () => showToast({ slot: 'prices', text: t('usage.prices.noModels') })
  useAsked(
    'prices',
    usage?.models.length ? openPrices : sayNoModels,
    !!usage?.models.length || usage?.coverage.pending === 0,
  )
  const exporting = useMutation({
    async mutationFn() {
      const path = await api.Usage.PickExportPath()
      if (!path) return
      await api.Usage.Export(request, showsDisk, path)
      announceExport(t('usage.exported'), path)
    },
    onError: reportFailure,
  })

  return (
    <Panel id="usage">
      <Toolbar>
        <Segments
          label={t('usage.view')}
          value={view}
          options={views.map((value) => ({ value, label: t(`usage.views.${value}`) }))}
          onChange={setView}
        />
        {controls}
      </Toolbar>
      {usage && <Gaps coverage={usage.coverage} />}
      <div className="panel-body usage" role="region" aria-label={t(`usage.views.${view}`)} tabIndex={0}>
        {error ? (
          <Unreadable cause={error} />
        ) : !usage ? (
          <Reading />
        ) : showsDisk ? (
          <DiskTable disk={usage.disk} />
        ) : (
          <Tokens usage={usage} />
        )}
      </div>
      <Footer
        buttons={
          <>
            <Button
              icon={Coins}
              disabledBecause={!usage?.models.length && t('usage.prices.noModels')}
              onClick={openPrices}
            >
              {t('usage.prices.open')}
            </Button>
            <Button
              icon={Download}
              disabledBecause={exporting.isPending && t('usage.exporting')}
              onClick={() => exporting.mutate()}
            >
              {t('usage.export')}
            </Button>
          </>
        }
      >
        {usage?.unpriced && !showsDisk && (
          <span className="muted">{t(usage.cost == null ? 'usage.noPrices' : 'usage.somePrices')}</span>
        )}
      </Footer>
      {editing && <PricesDialog saved={editing} models={usage?.models ?? []} onClose={() => setEditing(null)} />}
    </Panel>
  )
}

function Tokens({ usage }: { usage: Usage }) {
  const { t } = useTranslation()
  if (usage.groups.length === 0) return <Empty>{t('usage.noTokens')}</Empty>
  const total = { ...usage, ...usage.total }
  return (
    <>
      <dl className="totals">
        {figureNames.map((name) => (
          <div key={name} className="card">
            <dt className="muted clipped">{figureLabel(name, usage.currency)}</dt>
            <dd className="clipped" title={formatFigure(total, name)}>
              {name === 'cost' || name === 'cacheHitRate' ? formatFigure(total, name) : formatBriefly(total[name])}
            </dd>
          </div>
        ))}
      </dl>
      {usage.by === 'day' && <DayChart days={usage.groups} />}
      <TokenTable key={usage.by} usage={usage} />
    </>
  )
}
