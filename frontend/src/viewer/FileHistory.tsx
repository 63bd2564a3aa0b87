import { useQuery } from '@tanstack/react-query'
import { ArrowLeft } from 'lucide-react'
import { useId, useState, type KeyboardEvent } from 'react'
import type { history } from '../../wailsjs/go/models'
import { FILE_HISTORY, question } from '../rewind/rewind'
import * as api from '../shared/backend/api'
import { useNow } from '../shared/clock'
import { Badge } from '../shared/controls/Badge'
import { Button, IconButton } from '../shared/controls/Button'
import { Empty, Reading, Unreadable } from '../shared/controls/Placeholder'
import { nameOf } from '../shared/conversations/rows'
import { formatBytes, formatFullTime, formatTime } from '../shared/wording/format'
import { explain, joinSentences, useTranslation } from '../shared/wording/i18n'
import { ReadDiff } from './Diff'
import { openAtTurn } from './open'
import { fresh } from './queries'

const NOW = 'now'
const sides = ['from', 'to'] as const

/** Each version of a file, from all conversations. Any two can be compared, and one put back. */
export function FileHistory({ path, name, onClose }: { path: string; name: string; onClose: () => void }) {
  const { t } = useTranslation()
  const { data, error, refetch } = useQuery({
    ...fresh,
    queryKey: [FILE_HISTORY, path],
    queryFn: () => api.History.Versions(path),
  })
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Escape') return
    event.preventDefault()
    onClose()
  }
  const title = t('history.historyOf', { name })
  return (
    <section className="panel-body file-history" aria-label={title} onKeyDown={onKeyDown}>
      <div className="panel-bar">
        <IconButton icon={ArrowLeft} label={t('history.back')} autoFocus onClick={onClose} />
        <h2 className="clipped" title={path}>
          {title}
        </h2>
      </div>
      {!!data?.remarks.length && <p className="panel-note">{joinSentences(data.remarks.map(explain))}</p>}
      {error ? (
        <Unreadable cause={error} onRetry={refetch} />
      ) : !data ? (
        <Reading />
      ) : data.versions.length === 0 ? (
        <Empty>{t('history.noVersions')}</Empty>
      ) : (
        <Versions path={path} versions={data.versions} />
      )}
    </section>
  )
}

interface Props {
  path: string
  versions: history.Version[]
}

function Versions({ path, versions }: Props) {
  const { t } = useTranslation()
  const now = useNow()
  const group = useId()
  const [newest, before] = versions.map(({ version }) => version)
  const [pair, setPair] = useState({ from: before ?? newest!, to: before ? newest! : NOW })
  const pickers = (version: string, label: string) =>
    sides.map((side) => (
      <td key={side}>
        <input
          type="radio"
          name={group + side}
          aria-label={t(`history.pick.${side}`, { version: label })}
          checked={pair[side] === version}
          onChange={() => setPair({ ...pair, [side]: version })}
        />
      </td>
    ))
  return (
    <>
      <div className="versions">
        <table>
          <thead>
            <tr>
              {[...sides, 'version', 'time', 'size', 'action'].map((column) => (
                <th key={column}>{t(`history.columns.${column}`)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr>
              {pickers(NOW, t('history.now'))}
              <td colSpan={4}>{t('history.now')}</td>
            </tr>
            {versions.map(({ version, id, title, turn, at, bytes, removed, current, restorable, why, ...row }) => {
              const label = id ? t('history.leftBy', { name: nameOf({ id, title }, t), turn }) : t('history.found')
              return (
                <tr key={version}>
                  {pickers(version, label)}
                  <td>
                    <div className="inline">
                      {id ? (
                        <Button kind="link" onClick={() => openAtTurn(id, turn)}>
                          <bdi className="clipped">{label}</bdi>
                        </Button>
                      ) : (
                        label
                      )}
                      {removed && <Badge>{t('history.change.removed')}</Badge>}
                      {current && <Badge tone="accent">{t('history.current')}</Badge>}
                      <Badge>{t(`rewind.source.${row.source}`)}</Badge>
                    </div>
                    {why && <p className="muted selectable">{explain(why)}</p>}
                  </td>
                  <td title={formatFullTime(at)}>{formatTime(at, now)}</td>
                  <td>{bytes != null && formatBytes(bytes)}</td>
                  <td>
                    <Button
                      disabledBecause={current ? t('history.isCurrent') : !restorable && explain(why)}
                      onClick={() => question.set({ kind: 'version', conversationId: row.knownFrom, path, version })}
                    >
                      {t('history.putBack')}
                    </Button>
                  </td>
                </tr>
              )
            })}
          </tbody>
        </table>
      </div>
      <Comparison path={path} versions={versions} {...pair} />
    </>
  )
}

function Comparison({ path, versions, from, to }: Props & { from: string; to: string }) {
  const { t } = useTranslation()
  const ids = versions.filter(({ version }) => version === from || version === to).map(({ knownFrom }) => knownFrom)
  const { data, error } = useQuery({
    ...fresh,
    queryKey: [FILE_HISTORY, path, from, to, ids],
    queryFn: () => api.History.Compare(path, from, to, ids),
  })
  return (
    <div className="comparison">
      {!!data?.modes.length && <p>{t('history.modes', { from: data.modes[0], to: data.modes[1] })}</p>}
      <ReadDiff text={data?.diff} why={error ?? data?.why} label={path} />
    </div>
  )
}
