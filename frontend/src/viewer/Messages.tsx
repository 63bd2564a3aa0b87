import { Copy } from 'lucide-react'
import { use, useMemo } from 'react'
import { MessageActions } from '../rewind/MessageActions'
import * as api from '../shared/backend/api'
import { copyText } from '../shared/backend/system'
import { Button, IconButton } from '../shared/controls/Button'
import { reportFailure } from '../shared/controls/toasts'
import { explain, useTranslation } from '../shared/wording/i18n'
import { Attachments } from './Attachments'
import { clippedTexts } from './cut'
import { Fold, useUnfolded } from './Fold'
import { Markdown } from './Markdown'
import { PlainText } from './PlainText'
import { isUndone, Shown, useWhole, type Entry } from './queries'
import { useCurrentIn } from './useFound'

/** A long message shows its start until the user asks for the rest. */
function useLongText(entry: Entry, loadsAtOnce = false) {
  const { t } = useTranslation()
  const [showsAll, toggle] = useUnfolded(`all:${entry.index}`, useCurrentIn(entry.index, 'text', 'reasoning'))
  const { whole, error } = useWhole(entry, showsAll || loadsAtOnce)
  const toggler = entry.clipped && (
    <p>
      <Button kind="link" onClick={toggle}>
        {t(showsAll ? 'viewer.showLess' : 'viewer.showAll')}
      </Button>{' '}
      {error && <span className="warning">{explain(error)}</span>}
    </p>
  )
  return { shown: (showsAll && whole) || entry, whole, toggler }
}

export function Prompt({ entry }: { entry: Entry }) {
  const { t } = useTranslation()
  const { id, isSubagent, isInBin } = use(Shown)
  // Editing a message must start from all of it.
  const { shown, whole, toggler } = useLongText(entry, true)
  const sender =
    !isSubagent && entry.name && t(entry.automated ? 'viewer.automated' : 'viewer.channel', { source: entry.name })
  return (
    <article aria-label={sender || t(isSubagent ? 'viewer.task' : 'viewer.you')}>
      <div className="stack prompt">
        {sender && <bdi className="sender clipped">{sender}</bdi>}
        <PlainText text={shown.text} entry={entry.index} part="text" />
        <Attachments all={entry.attachments} />
        {toggler}
      </div>
      <div className="message-tools">
        {isSubagent || isInBin || !entry.id || !whole ? (
          <CopyMessage entry={entry} />
        ) : (
          <MessageActions
            conversationId={id}
            turn={entry.turn}
            messageId={entry.id}
            text={whole.text}
            attachments={entry.attachments}
            undone={isUndone(entry)}
          />
        )}
      </div>
    </article>
  )
}

export function Reply({ entry }: { entry: Entry }) {
  const { t } = useTranslation()
  const { shown, toggler } = useLongText(entry)
  const found = useCurrentIn(entry.index, 'reasoning')
  const cut = useMemo(() => clippedTexts(entry), [entry])
  return (
    <article aria-label={t('viewer.reply')}>
      {entry.reasoning && (
        <Fold name={`reasoning:${entry.index}`} label={t('viewer.reasoning')} found={found}>
          <PlainText text={shown.reasoning} entry={entry.index} part="reasoning" className="muted" />
          {cut.reasoning && toggler}
        </Fold>
      )}
      {entry.text && (
        <div className="reply">
          <div className="said">
            <Markdown text={shown.text} entry={entry.index} />
            {cut.text && toggler}
          </div>
          <CopyMessage entry={entry} />
        </div>
      )}
      <Attachments all={entry.attachments} />
    </article>
  )
}

function CopyMessage({ entry }: { entry: Entry }) {
  const { t } = useTranslation()
  const { id } = use(Shown)
  const copy = () => api.Viewer.Entry(id, entry.index).then(({ text }) => copyText(text), reportFailure)
  return <IconButton icon={Copy} label={t('viewer.copyMessage')} onClick={() => void copy()} />
}
