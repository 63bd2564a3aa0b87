import { useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import * as api from '../backend/api'
import { useWorkspaces } from '../backend/queries'
import type { RequestFor } from '../backend/types'
import { Preview } from '../changes/Preview'
import { PathField } from './PathField'

export function MovePage({ request }: { request: RequestFor<'move'> }) {
  const { t } = useTranslation()
  const id = useId()
  const [folder, setFolder] = useState(request.folder ?? '')
  const workspaces = useWorkspaces().data ?? []
  return (
    <Preview request={{ ...request, folder }} missing={!folder && t('transfer.move.missing')}>
      <div className="plan-field">
        <label htmlFor={id}>{t('transfer.move.to')}</label>
        <select id={id} className="field" autoFocus value={folder} onChange={(event) => setFolder(event.target.value)}>
          <option value="" disabled>
            {t('transfer.choose')}
          </option>
          {workspaces.map(({ id, title, path, missing }) => (
            <option key={id} value={path} disabled={missing}>
              {title} — {missing ? t('transfer.move.gone') : path}
            </option>
          ))}
        </select>
      </div>
    </Preview>
  )
}

export function RelinkPage({ request }: { request: RequestFor<'relink'> }) {
  const { t } = useTranslation()
  const [folder, setFolder] = useState(request.folder ?? '')
  return (
    <Preview request={{ ...request, folder }} missing={!folder && t('transfer.relink.missing')}>
      <PathField
        label={t('transfer.relink.to', { path: request.source })}
        value={folder}
        pick={api.Transfer.PickFolder}
        onChange={setFolder}
      />
    </Preview>
  )
}
