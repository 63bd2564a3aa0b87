import { useId, useState } from 'react'
import * as api from '../backend/api'
import { useWorkspaces } from '../backend/queries'
import type { RequestFor } from '../backend/types'
import { Preview } from '../changes/Preview'
import { DropDown } from '../controls/DropDown'
import { useTranslation } from '../wording/i18n'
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
        <DropDown
          id={id}
          autoFocus
          label={t('transfer.move.to')}
          placeholder={t('transfer.choose')}
          value={folder}
          options={workspaces.map(({ title, path, missing }) => ({
            value: path,
            label: `${title} — ${missing ? t('transfer.move.gone') : path}`,
            disabled: missing,
          }))}
          onChange={setFolder}
        />
      </div>
    </Preview>
  )
}

export function RelinkPage({ request }: { request: RequestFor<'relink'> }) {
  const { t } = useTranslation()
  const [folder, setFolder] = useState(request.folder ?? '')
  return (
    <Preview
      request={{ ...request, folder }}
      missing={!folder && t('transfer.relink.missing')}
      pathField={(check) => (
        <PathField
          {...check}
          label={t('transfer.relink.to', { path: request.source })}
          value={folder}
          pick={api.Transfer.PickFolder}
          onChange={setFolder}
        />
      )}
    />
  )
}
