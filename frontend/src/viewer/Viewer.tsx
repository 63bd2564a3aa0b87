import { use, useEffect, useId, useMemo, useState, type ComponentProps, type KeyboardEvent } from 'react'
import { RewindDialog } from '../rewind/RewindDialog'
import { Button } from '../shared/controls/Button'
import { Callout } from '../shared/controls/Callout'
import { Empty, Unreadable } from '../shared/controls/Placeholder'
import { ProgressBar } from '../shared/controls/ProgressBar'
import { Segments } from '../shared/controls/Segments'
import { ConversationLabels } from '../shared/conversations/ConversationLabels'
import { conversationMenu } from '../shared/conversations/menu'
import { nameOf } from '../shared/conversations/rows'
import { useConversationsById } from '../shared/conversations/useConversationsById'
import { formatBytes } from '../shared/wording/format'
import { explain, useTranslation } from '../shared/wording/i18n'
import { ChangesTab } from './ChangesTab'
import { findRequest, useFindKeys, type FindRequest } from './FindBar'
import { Header } from './Header'
import { followLink, goBack, type Visit } from './open'
import { Changed, Shown, useChangeCounts, useOpeningProgress, useOutline } from './queries'
import { QueuedList } from './QueuedList'
import { Reader } from './Reader'
import { StopButton, Waits } from './Waits'
import './viewer.css'

/** One conversation, in place of the panel that it was opened from. */
export function Viewer({ visit }: { visit: Visit }) {
  const { t } = useTranslation()
  const { id, nameInBin, serial } = visit
  const titleId = useId()
  const conversations = useConversationsById()
  const conversation = conversations.get(id)
  // One that is deleted while it is open keeps its name.
  const [lastSeen, setLastSeen] = useState(conversation)
  if (conversation && conversation !== lastSeen) setLastSeen(conversation)
  const isGone = !conversation && !!lastSeen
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
  const isReadable = !isGone && !error && !!outline?.entries

  const [asked, setAsked] = useState<FindRequest & { serial: number }>()
  const finding = isReadable && asked?.serial === serial ? asked : undefined
  const openFind = () => setAsked({ ...findRequest(), serial })
  const closeFind = () => setAsked(undefined)
  // While the log is opening, the wish is kept until there is something to find in.
  useFindKeys(({ key }) => (isReadable || !outline) && (key !== 'F3' || !finding) && openFind())

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const target = event.target as Element
    // A dialog's keys reach here through React, and an editor has its own use for Escape.
    const isTyping = target.closest('textarea, input, form') && !target.closest('.find-bar')
    if (!event.currentTarget.contains(target) || isTyping || event.defaultPrevented) return
    if (event.key === 'F2' && conversation) {
      const item = conversationMenu(conversation)
        .flat()
        .find(({ key }) => key === event.key)
      if (!item?.disabledBecause) item?.run()
    }
    if (event.key !== 'Escape') return
    event.preventDefault()
    if (finding) closeFind()
    else if (!event.repeat) goBack()
  }

  return (
    <section className="panel viewer" aria-labelledby={titleId} onKeyDown={onKeyDown}>
      <Header
        {...{ id, titleId, conversation }}
        name={nameInBin ?? nameOf(lastSeen ?? { id }, t)}
        whereabouts={isInBin ? t('viewer.inBin') : isGone ? t('viewer.gone') : undefined}
        onFind={isReadable ? openFind : undefined}
      />
      {conversation && <ConversationLabels conversation={conversation} />}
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
      {isGone ? (
        <Empty>{t('viewer.goneHint')}</Empty>
      ) : error ? (
        <Unreadable cause={error} />
      ) : !outline ? (
        <Opening id={id} />
      ) : outline.entries === 0 ? (
        <Empty>{t(problems.size ? 'viewer.nothingDecodes' : 'viewer.blank')}</Empty>
      ) : (
        <Shown value={shown}>
          <Tabs key={serial} outline={outline} visit={visit} finding={finding} onCloseFind={closeFind} />
        </Shown>
      )}
      {!error && outline && <QueuedList queued={outline.queued} caption={t('viewer.queued')} />}
      {conversation?.waiting && <Waits id={id} />}
      <RewindDialog />
    </section>
  )
}

function Tabs(props: ComponentProps<typeof Reader>) {
  const { outline, visit, finding, onCloseFind } = props
  const { t } = useTranslation()
  const { isInBin } = use(Shown)
  // The turn whose changes are shown, 0 for all, or null for the messages.
  const [turn, show] = useState(finding ? null : (visit.changesOf ?? null))
  // Find is about the messages, so it leads back to them. The Changes tab then closes it.
  const [served, setServed] = useState(finding)
  if (finding !== served) {
    setServed(finding)
    if (finding) show(null)
  }
  useEffect(() => {
    if (turn !== null && finding) onCloseFind()
  }, [turn, finding, onCloseFind])
  const counts = useChangeCounts(outline, turn !== null)
  const changed = useMemo(
    () => ({
      show,
      outline,
      named: counts?.named,
      byTurn: counts && new Map(counts.turns.map(({ turn, files }) => [turn, files])),
    }),
    [counts, outline],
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
          <StopButton id={visit.id} />
        </div>
      )}
      <div className="layers">
        <Reader {...props} />
        {turn !== null && <ChangesTab outline={outline} turn={turn} />}
      </div>
    </Changed>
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
