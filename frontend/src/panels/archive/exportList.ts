import { t } from 'i18next'
import * as api from '../../shared/backend/api'
import { announceExport } from '../../shared/backend/system'
import { reportFailure } from '../../shared/controls/toasts'

export function exportList(ids: string[]) {
  api.Transfer.ExportList(ids).then(
    (path) => announceExport(t('archive.exported', { count: ids.length }), path),
    reportFailure,
  )
}
