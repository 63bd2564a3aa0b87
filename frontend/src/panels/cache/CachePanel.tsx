import { Activity, useState } from 'react'
import { useFindings } from '../../shared/backend/queries'
import { Segments } from '../../shared/controls/Segments'
import { Panel, Toolbar } from '../../shared/panel/Panel'
import { useTranslation } from '../../shared/wording/i18n'
import { FindingList } from './FindingList'
import { kindsAmong } from './findings'

export function CachePanel() {
  const { t } = useTranslation()
  const { data: findings } = useFindings()
  const kinds = kindsAmong(findings ?? [])
  const countOf = (kind: string) => findings?.filter((finding) => finding.kind === kind).length
  const [chosen, setChosen] = useState<string>()
  // Open on a tab that has findings, so that the panel matches the tray's counts.
  if (findings && !chosen) setChosen(kinds.find(countOf) ?? kinds[0])
  const current = kinds.find((kind) => kind === chosen) ?? kinds[0]!
  const [visit, setVisit] = useState(0)
  function choose(kind: string) {
    setChosen(kind)
    setVisit(visit + 1)
  }

  return (
    <Panel id="cache">
      <Toolbar>
        <Segments
          label={t('cache.kind')}
          value={current}
          options={kinds.map((kind) => ({ value: kind, label: t(`cache.kinds.${kind}.name`), count: countOf(kind) }))}
          onChange={choose}
        />
      </Toolbar>
      <p className="panel-note">{t(`cache.kinds.${current}.note`)}</p>
      {kinds.map((kind) => (
        <Activity key={kind} mode={kind === current ? 'visible' : 'hidden'}>
          <FindingList kind={kind} visit={visit} />
        </Activity>
      ))}
    </Panel>
  )
}
