import { useMutation } from '@tanstack/react-query'
import { useId, useState, type SyntheticEvent } from 'react'
import { useTranslation } from 'react-i18next'
import * as api from '../../shared/backend/api'
import { reload } from '../../shared/backend/queries'
import type { Prices } from '../../shared/backend/types'
import { Button } from '../../shared/controls/Button'
import { Callout } from '../../shared/controls/Callout'
import { Modal, ModalPage } from '../../shared/controls/Modal'
import { explain } from '../../shared/wording/i18n'
import { priceKinds, readPrice, typedOf } from './prices'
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
  const [typed, setTyped] = useState(() => {
    const priced = new Map(Object.entries(saved.models))
    return new Map([...models, ...priced.keys()].map((model) => [model, typedOf(priced.get(model))]))
  })
  const [wasTried, setWasTried] = useState(false)
  const rows = [...typed].map(([model, texts]) => ({ model, texts, ...readPrice(texts) }))
  const mistyped = rows.find(({ wrong }) => wrong.length > 0)
  const saving = useMutation({
    mutationFn: (prices: Prices) => api.Usage.SavePrices(prices).then(reload),
    onSuccess: onClose,
  })
  const complaint =
    wasTried && mistyped ? t('usage.prices.wrong', { model: mistyped.model }) : saving.error && explain(saving.error)

  function save(event: SyntheticEvent) {
    event.preventDefault()
    setWasTried(true)
    if (mistyped) return
    saving.mutate({
      currency,
      models: Object.fromEntries(rows.flatMap(({ model, price }) => (price ? [[model, price]] : []))),
    })
  }

  const fieldsOf = ({ model, texts, wrong }: (typeof rows)[number]) =>
    priceKinds.map((kind) => (
      <input
        className="field"
        inputMode="decimal"
        aria-label={`${model}: ${t(`usage.figures.${kind}Tokens`)}`}
        aria-invalid={wasTried && wrong.includes(kind)}
        placeholder={kind.startsWith('cache') ? texts.input : undefined}
        value={texts[kind]}
        onChange={({ target }) => setTyped(new Map(typed).set(model, { ...texts, [kind]: target.value }))}
      />
    ))

  return (
    <Modal title={t('usage.prices.title')} onClose={onClose}>
      <ModalPage
        description={t('usage.prices.description')}
        buttons={
          <>
            <Button onClick={onClose}>{t('common.cancel')}</Button>
            <Button kind="primary" type="submit" form={formId}>
              {t('usage.prices.save')}
            </Button>
          </>
        }
      >
        <form id={formId} className="prices" onSubmit={save}>
          <FigureTable
            headings={[t('usage.views.model'), ...priceKinds.map((kind) => t(`usage.figures.${kind}Tokens`))]}
            items={rows}
            rowsPerPage={Infinity}
            name={({ model }) => model}
            hint={({ model }) => model}
            figures={fieldsOf}
          />
          <label className="inline">
            {t('usage.prices.currency')}
            <input className="field" value={currency} onChange={({ target }) => setCurrency(target.value)} />
          </label>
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
