import { Star } from 'lucide-react'
import type { Hit } from '../../shared/backend/types'
import { useNow } from '../../shared/clock'
import { Badge } from '../../shared/controls/Badge'
import { RowLabels } from '../../shared/conversations/ConversationLabels'
import { nameOf } from '../../shared/conversations/rows'
import { formatTime } from '../../shared/wording/format'
import { useTranslation } from '../../shared/wording/i18n'
import { Option, type OptionProps } from './Option'

export function HitLine({ hit, ...option }: OptionProps & { hit: Hit }) {
  const { t } = useTranslation()
  const now = useNow()
  return (
    <Option {...option} className="stack hit">
      <div className="inline">
        <strong className="clipped">{hit.title ? <Marked parts={hit.titleParts} /> : nameOf(hit, t)}</strong>
        {hit.favorite && <Star className="warning" role="img" aria-label={t('conversation.favorite')} />}
        {hit.archived && <Badge>{t('conversation.marks.archived')}</Badge>}
        {hit.root !== hit.id && <Badge>{t('conversation.marks.subagent')}</Badge>}
        {hit.fork && <Badge>{t('conversation.marks.fork')}</Badge>}
        <RowLabels tags={hit.tags} />
        <bdi className="hit-workspace muted clipped">{hit.workspace}</bdi>
        {hit.lastActivityAt != null && <span className="hit-time muted">{formatTime(hit.lastActivityAt, now)}</span>}
      </div>
      {hit.kind !== 'title' && (
        <p className="hit-snippet">
          <span className="muted">
            {hit.turn != null && `${t('viewer.turn', { turn: hit.turn })} · `}
            {t(`search.kinds.${hit.kind}`)}
            {hit.inherited && ` · ${t('viewer.inherited')}`}
          </span>{' '}
          <Marked parts={hit.snippetParts} />
        </p>
      )}
    </Option>
  )
}

function Marked({ parts }: { parts: Hit['snippetParts'] }) {
  return <bdi>{parts.map(({ text, match }, place) => (match ? <mark key={place}>{text}</mark> : text))}</bdi>
}
