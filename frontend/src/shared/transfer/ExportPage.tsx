import { useQuery } from '@tanstack/react-query'
import { use, useEffect, useRef, useState } from 'react'
import * as api from '../backend/api'
import { isKind } from '../backend/reasonKinds'
import { closeDialog, runInDialog, type ExportJob } from '../changes/changes'
import { LastFailure } from '../changes/lastFailure'
import { Button } from '../controls/Button'
import { Callout } from '../controls/Callout'
import { Checkbox } from '../controls/Checkbox'
import { ModalPage } from '../controls/Modal'
import { useTranslation } from '../wording/i18n'
import { PathField } from './PathField'

/** The request's folder carries the zip's path on to the result. */
export function ExportPage({ request }: { request: ExportJob }) {
  const { t } = useTranslation()
  const suggested =
    useQuery({ queryKey: ['export-place'], queryFn: () => api.Transfer.SuggestExport(), gcTime: 0 }).data ?? ''
  // Only the system's dialog asks before a file is replaced.
  const [chosen, setChosen] = useState<{ out: string; replace: boolean }>()
  const place = chosen ?? { out: suggested, replace: false }
  const [withSnapshots, setWithSnapshots] = useState(false)
  const { ids } = request
  const failure = use(LastFailure)
  // A failure is about the path that was tried, until another is entered.
  const [isTried, setTried] = useState(false)
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => {
    if (failure) field.current?.focus()
  }, [failure])
  function choose(out: string, replace: boolean) {
    setChosen({ out, replace })
    setTried(false)
  }
  function start(to: typeof place) {
    setChosen(to)
    setTried(true)
    void runInDialog({ ...request, folder: to.out }, () => api.Transfer.Export({ ids, ...to, withSnapshots }))
  }
  return (
    <ModalPage
      description={t('transfer.export.holds', { count: ids.length })}
      onCancel={closeDialog}
      buttons={
        <Button
          kind="primary"
          disabledBecause={!place.out && t('transfer.export.missing')}
          onClick={() => start(place)}
        >
          {t('changes.confirm.export', { count: ids.length })}
        </Button>
      }
    >
      <PathField
        ref={field}
        label={t('transfer.export.to')}
        value={place.out}
        refusal={isTried && !isKind(failure?.cause, 'cancelled') && failure?.cause}
        pick={() => api.Transfer.PickExportPath((place.out || suggested).replace(/^.*[\\/]/, ''))}
        onChange={choose}
        onSubmit={place.out ? () => start(place) : undefined}
        onSubmitTyped={(out) => start({ out, replace: false })}
      />
      <Checkbox label={t('transfer.export.withSnapshots')} checked={withSnapshots} onChange={setWithSnapshots} />
      <Callout>{t('transfer.export.private')}</Callout>
      {withSnapshots && <Callout isWarning>{t('transfer.export.snapshots')}</Callout>}
    </ModalPage>
  )
}
