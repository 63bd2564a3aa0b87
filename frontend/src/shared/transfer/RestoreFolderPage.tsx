import { useState } from 'react'
import * as api from '../backend/api'
import { Preview } from '../changes/Preview'
import { useTranslation } from '../wording/i18n'
import { PathField } from './PathField'

/** Restores a bin entry that lies anywhere. Its folder is only read. */
export function RestoreFolderPage() {
  const { t } = useTranslation()
  const [folder, setFolder] = useState('')
  return (
    <Preview
      request={{ action: 'restore', ids: [folder] }}
      missing={!folder && t('bin.fromFolder.missing')}
      pathIsItem
      pathField={(check) => (
        <PathField
          {...check}
          label={t('bin.fromFolder.label')}
          value={folder}
          pick={api.Transfer.PickEntry}
          onChange={setFolder}
        />
      )}
    />
  )
}
