import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import * as api from '../backend/api'
import type { RequestFor } from '../backend/types'
import { Preview } from '../changes/Preview'
import { useTranslation } from '../wording/i18n'
import { PathField } from './PathField'
import { useFolderMapping } from './useFolderMapping'

export function ImportPage({ request }: { request: RequestFor<'import'> }) {
  const { t } = useTranslation()
  const [source, setSource] = useState('')
  // The preview says why a zip cannot be read.
  const named = useQuery({
    queryKey: ['export-folders', source],
    queryFn: () => api.Transfer.ExportFolders(source),
    enabled: !!source,
    gcTime: 0,
  })
  const { folders, fields, reset, missing } = useFolderMapping(named.data)
  function chooseZip(path: string) {
    setSource(path)
    if (path !== source) reset()
  }
  return (
    <Preview
      request={{ ...request, source, folders }}
      missing={source ? missing : t('transfer.import.missing')}
      pathField={({ refusal, onSubmit }) => (
        <PathField
          label={t('transfer.import.zip')}
          value={source}
          refusal={refusal}
          pick={api.Transfer.PickZip}
          onChange={chooseZip}
          onSubmit={
            onSubmit &&
            (() => {
              onSubmit()
              void named.refetch()
            })
          }
        />
      )}
    >
      {fields}
    </Preview>
  )
}
