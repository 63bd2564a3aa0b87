import { useQueries } from '@tanstack/react-query'
import { useState } from 'react'
import * as api from '../backend/api'
import { useTranslation } from '../wording/i18n'
import { PathField } from './PathField'

export interface OldFolder {
  path: string
  conversations: number
  exists: boolean
}

/** A field for each folder that conversations worked in, for its place on this computer. */
export function useFolderMapping(old: OldFolder[] = []) {
  const { t } = useTranslation()
  const [folders, setFolders] = useState<Record<string, string>>({})
  // An empty field keeps the original folder. An invalid path must not be treated as empty.
  const [refused, setRefused] = useState<Record<string, boolean>>({})
  function choose(path: string, to: string, isRefused: boolean) {
    setFolders((others) => ({ ...others, [path]: to }))
    setRefused((others) => ({ ...others, [path]: isRefused }))
  }
  function reset() {
    setFolders({})
    setRefused({})
  }
  const typed = [...new Set(Object.values(folders))].filter(Boolean)
  const checks = useQueries({
    queries: typed.map((to) => ({
      queryKey: ['folder-check', to],
      queryFn: () => api.Transfer.CheckFolder(to).then(() => true),
      gcTime: 0,
    })),
  })
  const checkOf = (path: string) => checks[typed.indexOf(folders[path] ?? '')]
  const fields = old.length > 0 && (
    <div className="plan-fields">
      {old.map(({ path, conversations, exists }) => (
        <PathField
          key={path}
          label={t('transfer.import.folder', { path, count: conversations })}
          placeholder={t(exists ? 'transfer.import.same' : 'transfer.import.absent')}
          value={folders[path] ?? ''}
          refusal={checkOf(path)?.error}
          pick={api.Transfer.PickFolder}
          onChange={(to, _wasPicked, isRefused) => choose(path, to, isRefused)}
          onSubmit={() => void checkOf(path)?.refetch()}
        />
      ))}
    </div>
  )
  const isWrong = Object.values(refused).includes(true) || checks.some(({ error }) => error)
  return { folders, fields, reset, missing: isWrong && t('transfer.import.refused') }
}
