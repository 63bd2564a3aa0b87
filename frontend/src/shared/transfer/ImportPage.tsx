import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import * as api from '../backend/api'
import type { RequestFor } from '../backend/types'
import { Preview } from '../changes/Preview'
import { PathField } from './PathField'

export function ImportPage({ request }: { request: RequestFor<'import'> }) {
  const { t } = useTranslation()
  const [source, setSource] = useState('')
  const [folders, setFolders] = useState<Record<string, string>>({})
  // An empty field keeps the original folder. An invalid path must not be treated as empty.
  const [refused, setRefused] = useState<Record<string, boolean>>({})
  // The preview says why a zip cannot be read.
  const named = useQuery({
    queryKey: ['export-folders', source],
    queryFn: () => api.Transfer.ExportFolders(source),
    enabled: !!source,
    gcTime: 0,
  })
  function chooseZip(path: string) {
    setSource(path)
    if (path === source) return
    setFolders({})
    setRefused({})
  }
  function chooseFolder(path: string, to: string, isRefused: boolean) {
    setFolders((others) => ({ ...others, [path]: to }))
    setRefused((others) => ({ ...others, [path]: isRefused }))
  }
  const missing = source
    ? Object.values(refused).includes(true) && t('transfer.import.refused')
    : t('transfer.import.missing')
  return (
    <Preview request={{ ...request, source, folders }} missing={missing}>
      <PathField label={t('transfer.import.zip')} value={source} pick={api.Transfer.PickZip} onChange={chooseZip} />
      {!!named.data?.length && (
        <div key={source} className="plan-fields">
          {named.data.map(({ path, conversations, exists }) => (
            <PathField
              key={path}
              label={t('transfer.import.folder', { path, count: conversations })}
              placeholder={t(exists ? 'transfer.import.same' : 'transfer.import.absent')}
              value={folders[path] ?? ''}
              pick={api.Transfer.PickFolder}
              onChange={(to, _wasPicked, isRefused) => chooseFolder(path, to, isRefused)}
            />
          ))}
        </div>
      )}
    </Preview>
  )
}
