import { useMutation } from '@tanstack/react-query'
import { Pencil, Plus, Trash2 } from 'lucide-react'
import { useId, useState, type SyntheticEvent } from 'react'
import * as api from '../../shared/backend/api'
import { reload } from '../../shared/backend/queries'
import type { Prices } from '../../shared/backend/types'
import { Button, IconButton } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { modelsOf, priceKinds, readPrice, repriced, rowsOf, without, withNewPrice, type PriceRow } from './prices'
import { FigureTable } from './tables'

interface Props {
  saved: Prices
  /** The models that appear in the logs. */
  models: string[]
  onClose: () => void
}

export function PricesDialog({ saved, models, onClose }: Props) {
  const { t } = useTranslation()
  const formId = useId()
  const [currency, setCurrency] = useState(saved.currency)
  const [rows, setRows] = useState(() => rowsOf(saved, models))
  const [hasActed, setHasActed] = useState(false)
  const [wasTried, setWasTried] = useState(false)
  const mistyped = rows.find(({ texts }) => readPrice(texts).wrong.length > 0)
  const [opened] = useState(() => new Date())
  const past = mistyped ? [] : repriced(saved, rows, opened)
  const saving = useMutation({
    mutationFn: (prices: Prices) => api.Usage.SavePrices(saved, prices).then(reload),
    onSuccess: onClose,
  })
  const complaint = wasTried && mistyped ? faultOf(mistyped) : saving.error && explain(saving.error)

  function faultOf({ model, texts }: PriceRow) {
    const typed = readPrice(texts)
      .wrong.map((kind) => texts[kind].trim())
      .find(Boolean)
    return t(typed ? 'usage.prices.wrong' : 'usage.prices.missing', { model, typed })
  }

  function save(event: SyntheticEvent) {
    event.preventDefault()
    setWasTried(true)
    if (!mistyped) saving.mutate({ currency, models: modelsOf(rows) })
  }

  function cellsOf(row: PriceRow) {
    const { model, from, texts, isOpen } = row
    const change = (part: Partial<PriceRow>) => setRows(rows.map((one) => (one === row ? { ...row, ...part } : one)))
    const { wrong } = readPrice(texts)
    const amounts = priceKinds.map((kind) =>
      isOpen ? (
        <input
          className="field"
          inputMode="decimal"
          // The button that opened the row is gone, or has moved.
          autoFocus={kind === 'input' && hasActed}
          aria-label={`${model}: ${t(`usage.figures.${kind}Tokens`)}`}
          aria-invalid={wasTried && wrong.includes(kind)}
          placeholder={kind.startsWith('cache') ? texts.input : undefined}
          value={texts[kind]}
          onChange={({ target }) => change({ texts: { ...texts, [kind]: target.value } })}
        />
      ) : (
        <span className="saved">{texts[kind] || <span className="muted">{texts.input}</span>}</span>
      ),
    )
    const start = isOpen ? (
      <input
        className="field date"
        aria-label={`${model}: ${t('usage.prices.from')}`}
        placeholder={t('usage.prices.start')}
        value={from}
        onChange={({ target }) => change({ from: target.value })}
      />
    ) : (
      <span className="saved">{from || t('usage.prices.start')}</span>
    )
    const isBlank = priceKinds.every((kind) => !texts[kind])
    const isLast = rows.filter((one) => one.model === model).at(-1) === row
    const button = (icon: typeof Plus, action: 'add' | 'correct' | 'remove', run: () => void) => (
      <IconButton
        icon={icon}
        label={t(`usage.prices.${action}`, { model })}
        onClick={() => {
          setHasActed(true)
          run()
        }}
      />
    )
    const buttons = (
      <span className="price-buttons">
        {isLast && !isBlank && button(Plus, 'add', () => setRows(withNewPrice(rows, row, new Date())))}
        {!isOpen && button(Pencil, 'correct', () => change({ isOpen: true }))}
        {!isBlank && button(Trash2, 'remove', () => setRows(without(rows, row)))}
      </span>
    )
    return [...amounts, start, buttons]
  }

  return (
    <Modal title={t('usage.prices.title')} onClose={onClose}>
      <ModalPage
        description={t('usage.prices.description')}
        onCancel={onClose}
        buttons={
          <Button kind="primary" type="submit" form={formId}>
            {t(past.length > 0 ? 'usage.prices.savePast' : 'usage.prices.save')}
          </Button>
        }
      >
        <form id={formId} className="prices" onSubmit={save}>
          <FigureTable
            headings={[
              t('usage.views.model'),
              ...priceKinds.map((kind) => t(`usage.figures.${kind}Tokens`)),
              t('usage.prices.from'),
              t('usage.prices.change'),
            ]}
            items={rows}
            rowsPerPage={Infinity}
            name={({ model }) => model}
            hint={({ model }) => model}
            keyOf={({ key }) => key}
            figures={cellsOf}
          />
          <p className="muted">{t('usage.prices.dates')}</p>
          <label className="inline">
            {t('usage.prices.currency')}
            <input className="field" value={currency} onChange={({ target }) => setCurrency(target.value)} />
          </label>
          {past.length > 0 && (
            <div role="status">
              <Callout isWarning>{t('usage.prices.past', { models: past })}</Callout>
            </div>
          )}
          {complaint && (
            <div role="alert">
              <Callout isWarning>{complaint}</Callout>
            </div>
          )}
        </form>
      </ModalPage>
    </Modal>
  )
}
