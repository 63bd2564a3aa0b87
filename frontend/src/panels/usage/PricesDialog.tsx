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
          <table className="figure-table">
            <thead>
              <tr>
                <th scope="col">{t('usage.views.model')}</th>
                {priceKinds.map((kind) => (
                  <th key={kind} scope="col">
                    {t(`usage.figures.${kind}Tokens`)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ model, texts, wrong }) => (
                <tr key={model}>
                  <th scope="row" className="clipped" title={model}>
                    {model}
                  </th>
                  {priceKinds.map((kind) => (
                    <td key={kind}>
                      <input
                        className="field"
                        inputMode="decimal"
                        aria-label={`${model}: ${t(`usage.figures.${kind}Tokens`)}`}
                        aria-invalid={wasTried && wrong.includes(kind)}
                        placeholder={kind.startsWith('cache') ? texts.input : undefined}
                        value={texts[kind]}
                        onChange={({ target }) =>
                          setTyped(new Map(typed).set(model, { ...texts, [kind]: target.value }))
                        }
                      />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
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
