import { useMutation } from '@tanstack/react-query'
import { ArrowLeft, Copy, Download, Ellipsis, ExternalLink, Search, Star } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { useOverview } from '../shared/backend/queries'
import type { Conversation } from '../shared/backend/types'
import { Badge } from '../shared/controls/Badge'
import { Button, IconButton } from '../shared/controls/Button'
import { ConversationBadges } from '../shared/conversations/ConversationBadges'
import { conversationMenu } from '../shared/conversations/menu'
import { workspaceName, type MenuItem } from '../shared/table/row'
import { RowMenu } from '../shared/table/RowMenu'
import { openInDsh } from '../shared/waits/Wait'
import { useTranslation } from '../shared/wording/i18n'
import { goBack } from './open'
import { copyMarkdown, endCopyOffer, saveMarkdown } from './save'

interface Props {
  id: string
  name: string
  titleId: string
  /** Missing for a bin entry, and for one that has left the home. */
  conversation?: Conversation
  /** Says which of those it is. */
  whereabouts?: string
  /** Missing while there is nothing to read. */
  onFind?: () => void
}

/** The conversation's name and state, and all that a row's menu can do with it. */
export function Header({ id, name, titleId, conversation, whereabouts, onFind }: Props) {
  const { t } = useTranslation()
  const markdown = useMarkdownItems(id)
  const own = onFind ? markdown : []
  const menu = conversation ? conversationMenu(conversation, own) : [own]
  const star = menu.flat().find((item) => item.id === 'star')
  const archive = menu.flat().find((item) => item.id === 'archive')
  const rest = menu.map((items) => items.filter((item) => !item.id))
  const workspace = conversation && workspaceName(conversation)
  return (
    <header className="panel-header">
      <IconButton icon={ArrowLeft} label={t('viewer.back')} autoFocus onClick={goBack} />
      <div className="inline viewer-title">
        <h1 id={titleId} className="clipped" title={name}>
          {name}
        </h1>
        {star && (
          <IconButton
            icon={Star}
            className="icon-button star"
            label={t('conversation.favorite')}
            aria-pressed={conversation?.favorite}
            onClick={star.run}
          />
        )}
        {conversation && <ConversationBadges conversation={conversation} saysArchived />}
        {whereabouts && <Badge>{whereabouts}</Badge>}
        {workspace && (
          <bdi className="clipped muted viewer-workspace" title={conversation.cwd ?? undefined}>
            {workspace}
          </bdi>
        )}
      </div>
      <div className="inline viewer-actions">
        {conversation && <OpenInDsh conversation={conversation} />}
        {onFind && <Action icon={Search} label={t('viewer.find.open')} hint={t('viewer.find.hint')} run={onFind} />}
        {archive && (
          <Action
            icon={archive.icon}
            label={archive.label}
            disabledBecause={archive.disabledBecause}
            run={archive.run}
          />
        )}
        {rest.flat().length > 0 && <More groups={rest} />}
      </div>
    </header>
  )
}

function useMarkdownItems(id: string): MenuItem[] {
  const { t } = useTranslation()
  const saving = useMutation({ mutationFn: () => saveMarkdown(id) })
  useEffect(() => endCopyOffer, [id])
  return [
    { label: t('viewer.copyAll'), icon: Copy, run: () => void copyMarkdown(id) },
    {
      label: t('viewer.save'),
      icon: Download,
      disabledBecause: saving.isPending ? t('viewer.saving') : undefined,
      run: () => saving.mutate(),
    },
  ]
}

function OpenInDsh({ conversation: { id, archived } }: { conversation: Conversation }) {
  const { t } = useTranslation()
  const isConnected = useOverview().host.state === 'bridged'
  const why = archived ? t('viewer.inDsh.archived') : isConnected ? undefined : t('viewer.inDsh.notConnected')
  return <Action icon={ExternalLink} label={t('alerts.open')} disabledBecause={why} run={() => openInDsh(id)} />
}

/** A narrow window shows only its icon. */
function Action({ icon, label, hint = label, disabledBecause, run }: MenuItem & { hint?: string }) {
  return (
    <Button icon={icon} title={disabledBecause ? undefined : hint} disabledBecause={disabledBecause} onClick={run}>
      <span>{label}</span>
    </Button>
  )
}

function More({ groups }: { groups: MenuItem[][] }) {
  const { t } = useTranslation()
  const button = useRef<HTMLButtonElement>(null)
  const [corner, setCorner] = useState<DOMRect | null>(null)
  // A press on the button closes the open menu before its click comes.
  const wasOpen = useRef(false)
  return (
    <>
      <IconButton
        ref={button}
        icon={Ellipsis}
        label={t('viewer.more')}
        aria-haspopup="menu"
        aria-expanded={!!corner}
        onPointerDown={() => (wasOpen.current = !!corner)}
        onClick={({ currentTarget, detail }) =>
          setCorner(detail > 0 && wasOpen.current ? null : currentTarget.getBoundingClientRect())
        }
      />
      {corner && (
        <RowMenu
          label={t('viewer.more')}
          x={corner.right}
          y={corner.bottom + 4}
          groups={groups}
          onClose={() => setCorner(null)}
          returnFocus={() => button.current?.focus()}
        />
      )}
    </>
  )
}
