import type { RequestFor } from '../../shared/backend/types'
import { reviewAll } from '../../shared/changes/changes'

type What = Pick<RequestFor<'restore-backup'>, 'ids' | 'all' | 'config'>

/** Opens the preview of a restore. */
export const restoreFrom = ({ folder, backup }: { folder: string; backup: string }, what: What) =>
  reviewAll({ action: 'restore-backup', source: folder, backup, ...what })
