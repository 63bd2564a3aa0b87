import { useState } from 'react'
import * as api from '../../shared/backend/api'
import { backupsProgress } from '../../shared/backend/events'
import { lastOverview, queryClient, reload, SCANS, useOverview } from '../../shared/backend/queries'
import type { BackupCreated, BackupsVerified, Overview } from '../../shared/backend/types'
import { settingsSaved } from '../../shared/settings/useSettings'

export type WorkOutcome = { created: BackupCreated } | { verified: BackupsVerified } | { failure: unknown }

/** An outcome speaks of the folder as it was: another folder, a later backup or a new warning ends it. */
const basisOf = (overview?: Overview) =>
  JSON.stringify([overview?.settings.backupFolder, overview?.backups.lastAt, overview?.backups.warning?.code])

/** Takes a backup or verifies, one at a time. It goes on while another panel is shown. */
export function useBackupWork() {
  const [running, setRunning] = useState<'create' | 'verify' | null>(null)
  const [outcome, setOutcome] = useState<{ result: WorkOutcome | null; basis: string } | null>(null)
  const basis = basisOf(useOverview())
  async function run(kind: 'create' | 'verify', work: () => Promise<WorkOutcome | null>) {
    if (!(await settingsSaved())) return false
    backupsProgress.set(null)
    setOutcome(null)
    setRunning(kind)
    const result = await work().catch((failure: unknown) => ({ failure }))
    await reload()
    void queryClient.invalidateQueries({ queryKey: [SCANS, 'backups'] })
    setOutcome({ result, basis: basisOf(lastOverview()) })
    setRunning(null)
    return !!result && !('failure' in result)
  }
  return {
    running,
    outcome: outcome?.basis === basis ? outcome.result : null,
    dismiss: () => setOutcome(null),
    // A cancelled call gives null.
    create: () => run('create', () => api.Backups.Create().then((created) => created && { created })),
    verify: (from: string) =>
      run('verify', () => api.Backups.Verify(from).then((verified) => verified && { verified })),
  }
}
