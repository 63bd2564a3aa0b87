import { useBackupContents } from '../backend/queries'
import { hasKind } from '../backend/reasonKinds'
import type { BackedUp, RequestFor } from '../backend/types'
import { Preview } from '../changes/Preview'
import { usePreview } from '../changes/usePreview'
import { Callout } from '../controls/Callout'
import { useTranslation } from '../wording/i18n'
import { useFolderMapping, type OldFolder } from './useFolderMapping'

/** A conversation that DSH has keeps its present folder, so only the others need one. */
function foldersOf(conversations: BackedUp[], empty: { path: string; folderExists: boolean }[] = []): OldFolder[] {
  const folders = new Map<string, OldFolder>()
  for (const { path, folderExists } of empty) folders.set(path, { path, exists: folderExists, conversations: 0 })
  for (const { cwd, present, folderExists } of conversations) {
    if (!cwd || present) continue
    folders.set(cwd, { path: cwd, exists: folderExists, conversations: (folders.get(cwd)?.conversations ?? 0) + 1 })
  }
  return [...folders.values()].sort((a, b) => Number(a.exists) - Number(b.exists))
}

export function RestoreBackupPage({ request: asked }: { request: RequestFor<'restore-backup'> }) {
  const { t } = useTranslation()
  const contents = useBackupContents(asked.source!, asked.backup!).data
  const named = new Set(asked.ids)
  const chosen = (contents?.conversations ?? []).filter(({ id }) => asked.all || named.has(id))
  const { folders, fields, missing } = useFolderMapping(foldersOf(chosen, asked.all ? contents?.emptyWorkspaces : []))
  const request = { ...asked, folders }
  const items = usePreview(request, !missing).data?.items ?? []
  const count = items.filter(({ status, why }) => status === 'planned' && hasKind(why, 'losesTurns')).length
  return (
    <Preview request={request} missing={missing}>
      {fields}
      {count > 0 && <Callout isWarning>{t('backups.losesTurns', { count })}</Callout>}
    </Preview>
  )
}
