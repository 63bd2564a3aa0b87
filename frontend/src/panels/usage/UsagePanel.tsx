import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { Coins, Download } from 'lucide-react'
import { useRef, useState } from 'react'
import * as api from '../../shared/backend/api'
import { useKept } from '../../shared/backend/kept'
import { announceExport } from '../../shared/backend/system'
import type { Prices, Usage } from '../../shared/backend/types'
import { Button } from '../../shared/controls/Button'
import { Empty, Reading, Unreadable } from '../../shared/controls/Placeholder'
import { Segments } from '../../shared/controls/Segments'
import { reportFailure, showToast } from '../../shared/controls/toasts'
import { useTopOnChange } from '../../shared/controls/useTopOnChange'
import { Gaps, whileIndexing } from '../../shared/indexed/Gaps'
import { useScope } from '../../shared/indexed/useScope'
import { Footer, Toolbar } from '../../shared/panel/Panel'
import { useAsked } from '../../shared/panel/visit'
import { formatBriefly } from '../../shared/wording/format'
import { useTranslation } from '../../shared/wording/i18n'
import { figureLabel, figureNames, formatFigure, isOverTime, nameOfPeriod } from './figures'
import { PricesDialog } from './PricesDialog'
import { DiskTable, TokenTable } from './tables'
import { TimeChart } from './TimeChart'
import './usage.css'

const views = ['day', 'month', 'workspace', 'model', 'conversation', 'disk'] as const

export function UsagePanel() {
  const { t } = useTranslation()
  const [view, setView] = useKept<(typeof views)[number]>('view', 'day')
  const { scope, controls, period, setPeriod } = useScope(view === 'month' ? 'any' : 30)
  const [editing, setEditing] = useState<Prices | null>(null)
  const showsDisk = view === 'disk'
  const request = { ...scope, by: showsDisk ? 'workspace' : view, noWait: true }
  const { data: usage, error } = useQuery({
    queryKey: ['home', 'usage', request],
    queryFn: () => api.Usage.Report(request),
    placeholderData: keepPreviousData,
    refetchInterval: whileIndexing,
  })
  const openPrices = () => void api.Usage.Prices().then(setEditing, reportFailure)
  const sayNoModels = () => showToast({ slot: 'prices', text: t('usage.prices.noModels') })
  useAsked(
    'prices',
    usage?.models.length ? openPrices : sayNoModels,
    !!usage?.models.length || usage?.coverage.pending === 0,
  )
  const body = useRef<HTMLDivElement>(null)
  useTopOnChange(body, [view, scope])
  const exporting = useMutation({
    async mutationFn() {
      const path = await api.Usage.PickExportPath()
      if (!path) return
      await api.Usage.Export(request, showsDisk, path)
      announceExport(t('usage.exported'), path)
    },
    onError: reportFailure,
  })

  function show(next: typeof view) {
    // The last so many days would give a part of a month under the whole month's name.
    if (next === 'month' && typeof period === 'number') setPeriod('any')
    setView(next)
  }

  return (
    <>
      <Toolbar>
        <Segments
          label={t('usage.view')}
          value={view}
          options={views.map((value) => ({ value, label: t(`usage.views.${value}`) }))}
          onChange={show}
        />
        {controls}
      </Toolbar>
      {usage && <Gaps coverage={usage.coverage} />}
      <div ref={body} className="panel-body usage" role="region" aria-label={t(`usage.views.${view}`)} tabIndex={0}>
        {error ? (
          <Unreadable cause={error} />
        ) : !usage ? (
          <Reading />
        ) : showsDisk ? (
          <DiskTable disk={usage.disk} />
        ) : (
          <Tokens usage={usage} onPrices={usage.leftOut.some(({ model }) => model) ? openPrices : undefined} />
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
        {usage?.unpriced && usage.cost == null && !showsDisk && <span className="muted">{t('usage.noPrices')}</span>}
      </Footer>
      {editing && <PricesDialog saved={editing} models={usage?.models ?? []} onClose={() => setEditing(null)} />}
    </>
  )
}

/** Says what a cost with + leaves out. */
function LeftOut({ usage: { leftOut } }: { usage: Usage }) {
  const { t } = useTranslation()
  const parts = leftOut.map(({ model, tokens, before }) =>
    t(before ? 'usage.leftOutBefore' : 'usage.leftOut', {
      model: model ?? t('usage.unknownModel'),
      tokens: formatBriefly(tokens),
      day: before && nameOfPeriod(before),
    }),
  )
  return <p className="muted">{t('usage.somePrices', { parts })}</p>
}

/** With no onPrices, there is no price to enter. */
function Tokens({ usage, onPrices }: { usage: Usage; onPrices?: () => void }) {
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
              {name === 'cost' && onPrices ? (
                <Button
                  kind="link"
                  data-is-empty={total.cost == null}
                  title={t('usage.prices.enter')}
                  onClick={onPrices}
                >
                  {total.cost == null ? t('usage.prices.enter') : formatFigure(total, name)}
                </Button>
              ) : name === 'cost' || name === 'cacheHitRate' ? (
                formatFigure(total, name)
              ) : (
                formatBriefly(total[name])
              )}
            </dd>
          </div>
        ))}
      </dl>
      {usage.unpriced && usage.cost != null && <LeftOut usage={usage} />}
      {isOverTime(usage.by) && <TimeChart by={usage.by} groups={usage.groups} />}
      <TokenTable key={usage.by} usage={usage} onPrices={onPrices} />
    </>
  )
}
