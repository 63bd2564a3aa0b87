import { useMutation } from '@tanstack/react-query'
import { ArrowLeft, Copy, Download, MessageSquareShare } from 'lucide-react'
import { use, useId, useMemo, useState, type KeyboardEvent } from 'react'
import { useTranslation } from 'react-i18next'
import { RewindDialog } from '../rewind/RewindDialog'
import { Badge } from '../shared/controls/Badge'
import { Button, IconButton } from '../shared/controls/Button'
import { Callout } from '../shared/controls/Callout'
import { Empty, Unreadable } from '../shared/controls/Placeholder'
import { ProgressBar } from '../shared/controls/ProgressBar'
import { Segments } from '../shared/controls/Segments'
import { ConversationBadges } from '../shared/conversations/ConversationBadges'
import { nameOf } from '../shared/conversations/rows'
import { useConversationsById } from '../shared/conversations/useConversationsById'
import { formatBytes } from '../shared/wording/format'
import { explain } from '../shared/wording/i18n'
import { ChangesTab } from './ChangesTab'
import { followLink, goBack, handingOver, type Visit } from './open'
import { Changed, Shown, useChangeCounts, useOpeningProgress, useOutline, type Outline } from './queries'
import { QueuedList } from './QueuedList'
import { Reader } from './Reader'
import { copyMarkdown, saveMarkdown } from './save'
import { InDshButtons, Waits } from './Waits'
import './viewer.css'

function backOnEscape(event: KeyboardEvent<HTMLElement>) {
  const target = event.target as Element
  // A dialog's keys reach here through React, and an editor has its own use for Escape.
  const isOurs = event.currentTarget.contains(target) && !target.closest('textarea, input, form')
  if (event.key !== 'Escape' || !isOurs || event.defaultPrevented) return
  event.preventDefault()
  goBack()
}

/** One conversation, in place of the panel that it was opened from. */
export function Viewer({ visit }: { visit: Visit }) {
  const { t } = useTranslation()
  const { id, nameInBin } = visit
  const titleId = useId()
  const conversations = useConversationsById()
  const conversation = conversations.get(id)
  const parent = conversations.get(conversation?.parent ?? '')
  const isSubagent = conversation?.origin === 'subagent'
  const [isRunning, isWaiting] = [!!conversation?.running, !!conversation?.waiting]
  const isInBin = nameInBin !== undefined
  const shown = useMemo(
    () => ({ id, isSubagent, isRunning, isWaiting, isInBin }),
    [id, isSubagent, isRunning, isWaiting, isInBin],
  )
  const { data: outline, error } = useOutline(id)
  const problems = new Set([conversation?.why, outline?.why].flatMap((why) => (why ? explain(why) : [])))
  const name = nameInBin ?? nameOf(conversation ?? { id }, t)

  return (
    <section className="panel viewer" aria-labelledby={titleId} onKeyDown={backOnEscape}>
      <header className="panel-header">
        <IconButton icon={ArrowLeft} label={t('viewer.back')} autoFocus onClick={goBack} />
        <div className="inline viewer-title">
          <h1 id={titleId} className="clipped" title={name}>
            {name}
          </h1>
          {conversation && <ConversationBadges conversation={conversation} saysArchived />}
          {isInBin && <Badge>{t('viewer.inBin')}</Badge>}
        </div>
        {!error && !!outline?.entries && <Actions id={id} isInBin={isInBin} />}
      </header>
      {parent && (
        <p className="panel-note">
          <Button kind="link" onClick={() => followLink(parent.id)}>
            {t(isSubagent ? 'viewer.startedBy' : 'viewer.forkOf', { name: nameOf(parent, t) })}
          </Button>
        </p>
      )}
      {[...problems].map((problem) => (
        <Callout key={problem} isWarning>
          {problem}
        </Callout>
      ))}
      {error ? (
        <Unreadable cause={error} />
      ) : !outline ? (
        <Opening id={id} />
      ) : outline.entries === 0 ? (
        <Empty>{t(problems.size ? 'viewer.nothingDecodes' : 'viewer.blank')}</Empty>
      ) : (
        <Shown value={shown}>
          <Tabs key={visit.serial} outline={outline} visit={visit} />
        </Shown>
      )}
      {!error && outline && <QueuedList queued={outline.queued} caption={t('viewer.queued')} />}
      {conversation?.waiting && <Waits id={id} />}
      <RewindDialog />
    </section>
  )
}

function Tabs({ outline, visit }: { outline: Outline; visit: Visit }) {
  const { t } = useTranslation()
  const { isInBin } = use(Shown)
  // The turn whose changes are shown, 0 for all, or null for the messages.
  const [turn, show] = useState(visit.changesOf ?? null)
  const counts = useChangeCounts(outline, turn !== null)
  const changed = useMemo(
    () => ({ show, byTurn: counts && new Map(counts.turns.map(({ turn, files }) => [turn, files])) }),
    [counts],
  )
  return (
    <Changed value={changed}>
      {!isInBin && (
        <div className="panel-bar">
          <Segments
            label={t('history.tabs.label')}
            value={turn === null ? 'messages' : 'changes'}
            options={[
              { value: 'messages', label: t('history.tabs.messages') },
              { value: 'changes', label: t('history.tabs.changes'), count: counts?.files },
            ]}
            onChange={(tab) => show(tab === 'changes' ? 0 : null)}
          />
          <InDshButtons id={visit.id} />
        </div>
      )}
      <div className="layers">
        <Reader outline={outline} visit={visit} />
        {turn !== null && <ChangesTab outline={outline} turn={turn} />}
      </div>
    </Changed>
  )
}

function Actions({ id, isInBin }: { id: string; isInBin: boolean }) {
  const { t } = useTranslation()
  const saving = useMutation({ mutationFn: () => saveMarkdown(id) })
  return (
    <div className="inline">
      <IconButton icon={Copy} label={t('viewer.copyAll')} onClick={() => void copyMarkdown(id)} />
      <Button icon={Download} disabledBecause={saving.isPending && t('viewer.saving')} onClick={() => saving.mutate()}>
        {t('viewer.save')}
      </Button>
      {!isInBin && (
        <Button icon={MessageSquareShare} onClick={() => handingOver.set(id)}>
          {t('handover.open')}
        </Button>
      )}
    </div>
  )
}

function Opening({ id }: { id: string }) {
  const { t } = useTranslation()
  const progress = useOpeningProgress(id)
  const amounts = progress && { done: formatBytes(progress.done), total: formatBytes(progress.total) }
  return (
    <div className="placeholder">
      <ProgressBar label={t('common.reading')} progress={progress} />
      <p>{amounts ? t('viewer.opening', amounts) : t('common.reading')}</p>
    </div>
  )
}
