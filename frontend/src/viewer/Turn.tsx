import { Bot } from 'lucide-react'
import { use } from 'react'
import { useNow } from '../shared/clock'
import { Badge } from '../shared/controls/Badge'
import { Button } from '../shared/controls/Button'
import { nameOf } from '../shared/conversations/rows'
import { useConversationsById } from '../shared/conversations/useConversationsById'
import { formatFullTime, formatTime } from '../shared/wording/format'
import { explain, useTranslation } from '../shared/wording/i18n'
import { ChangeDiff } from './ChangesTab'
import { Diff } from './Diff'
import { Fold } from './Fold'
import { followLink } from './open'
import { Changed, Shown, useDiff, type Entry } from './queries'

const endings = ['aborted', 'error', 'blocked', 'max-tokens', 'interrupted', 'forked']

export function TurnStart({ entry: { turn, time, fate } }: { entry: Entry }) {
  const { t } = useTranslation()
  const now = useNow()
  return (
    <div className="turn-start">
      <h2>{t('viewer.turn', { turn })}</h2>
      {time > 0 && <span title={formatFullTime(time)}>{formatTime(time, now)}</span>}
      {fate && <Badge hint={t(`viewer.turnStateHints.${fate}`)}>{t(`viewer.turnStates.${fate}`)}</Badge>}
    </div>
  )
}

export function TurnEnd({ entry }: { entry: Entry }) {
  const { t } = useTranslation()
  const { id, isRunning, isWaiting } = use(Shown)
  const { outcome, subagents, text } = entry
  const unended = !isRunning ? 'open' : isWaiting ? 'waiting' : 'running'
  const ending = !outcome ? unended : endings.includes(outcome) ? outcome : 'other'
  return (
    <div className="stack turn-end">
      <ChangedFiles entry={entry} conversationId={id} />
      {subagents?.map((subagent) => (
        <SubagentLink key={subagent} id={subagent} turn={entry.turn} />
      ))}
      {outcome !== 'completed' && (
        <p className={outcome === 'error' ? 'selectable warning' : 'selectable muted'}>
          {t(`viewer.endings.${ending}`, { outcome })} <span data-part="text">{text}</span>
        </p>
      )}
    </div>
  )
}

function SubagentLink({ id, turn }: { id: string; turn: number }) {
  const { t } = useTranslation()
  const title = useConversationsById().get(id)?.title
  return (
    <Button kind="link" icon={Bot} onClick={() => followLink(id, turn)}>
      <bdi className="clipped">{t('viewer.subagent', { name: nameOf({ id, title }, t) })}</bdi>
    </Button>
  )
}

function ChangedFiles({ entry, conversationId }: { entry: Entry; conversationId: string }) {
  const { t } = useTranslation()
  const cwd = useConversationsById().get(conversationId)?.cwd
  const shorten = (path: string) =>
    cwd && path.startsWith(cwd) && /[\\/]/.test(path.charAt(cwd.length)) ? path.slice(cwd.length + 1) : path
  const { byTurn, named = [], outline, show } = use(Changed)
  // The log lists only what DSH's file tools changed.
  const logged = entry.files ?? []
  const spell = (path: string) => path.replaceAll('\\', '/').toLowerCase()
  const listed = new Set(logged.flatMap(({ path }) => [path, shorten(path)].map(spell)))
  const others = named.filter(
    ({ turn, path, name }) => turn === entry.turn && !listed.has(spell(path)) && !listed.has(spell(name)),
  )
  const shown = logged.length + others.length
  const count = Math.max(byTurn?.get(entry.turn) ?? 0, shown)
  if (count === 0) return null
  const title = t('viewer.changedFiles', { count })
  return (
    <div className="card changed-files" role="group" aria-label={title}>
      <div className="inline">
        <strong>{title}</strong>
        {byTurn?.has(entry.turn) && (
          <Button kind="link" onClick={() => show(entry.turn)}>
            {t('history.showInChanges')}
          </Button>
        )}
      </div>
      {logged.map(({ path, change }) => (
        <Fold
          key={path}
          name={`file:${entry.turn}:${path}`}
          label={
            <>
              <span className="said clipped file-path" title={path}>
                <bdi dir="ltr" data-part="files">
                  {shorten(path)}
                </bdi>
              </span>
              {change !== 'changed' && <Badge>{t(`viewer.changes.${change}`)}</Badge>}
            </>
          }
        >
          <FileDiff end={entry} path={path} />
        </Fold>
      ))}
      {others.map(({ path, name, change }) => (
        <Fold
          key={path}
          name={`file:${entry.turn}:${path}`}
          label={
            <>
              <span className="said clipped file-path" title={path}>
                <bdi dir="ltr">{name}</bdi>
              </span>
              {change !== 'modified' && (
                <Badge>{t(change === 'added' ? 'viewer.changes.created' : 'viewer.changes.deleted')}</Badge>
              )}
            </>
          }
        >
          {outline && <ChangeDiff outline={outline} turn={entry.turn} path={path} />}
        </Fold>
      ))}
      {count > shown && <p className="muted">{t('viewer.moreFiles', { count: count - shown })}</p>}
    </div>
  )
}

function FileDiff({ end, path }: { end: Entry; path: string }) {
  const { t } = useTranslation()
  const { data, error } = useDiff(end, path)
  if (data) return <Diff text={data} label={path} />
  return <p className="muted">{error ? explain(error) : t(data === '' ? 'viewer.noDiff' : 'common.reading')}</p>
}
