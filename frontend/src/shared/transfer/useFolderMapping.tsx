import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import * as api from '../backend/api'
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
  const fields = old.length > 0 && (
    <div className="plan-fields">
      {old.map(({ path, conversations, exists }) => (
        <PathField
          key={path}
          label={t('transfer.import.folder', { path, count: conversations })}
          placeholder={t(exists ? 'transfer.import.same' : 'transfer.import.absent')}
          value={folders[path] ?? ''}
          pick={api.Transfer.PickFolder}
          onChange={(to, _wasPicked, isRefused) => choose(path, to, isRefused)}
        />
      ))}
    </div>
  )
  return { folders, fields, reset, missing: Object.values(refused).includes(true) && t('transfer.import.refused') }
}
