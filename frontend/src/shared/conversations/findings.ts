import type { Finding } from '../backend/types'
import { workspaceName } from '../table/row'
import type { Translate } from '../wording/i18n'
import { nameOf, type ListedRow } from './rows'

export interface FindingRow extends ListedRow {
  finding: Finding
}

export const findingRow = (finding: Finding, t: Translate): FindingRow => ({
  key: `${finding.id}\n${finding.path}`,
  id: finding.id,
  name: nameOf({ title: finding.title, id: finding.id || finding.path }, t),
  bytes: finding.bytes,
  idleSince: finding.idleSince,
  files: finding.files,
  workspace: workspaceName(finding),
  time: finding.createdAt,
  finding,
})
