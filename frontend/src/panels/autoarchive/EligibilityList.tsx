import { Shield, ShieldOff } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { Eligibility } from '../../shared/backend/types'
import { useNow } from '../../shared/clock'
import { Badge } from '../../shared/controls/Badge'
import { SearchField } from '../../shared/controls/SearchField'
import { Segments } from '../../shared/controls/Segments'
import { ConversationTable } from '../../shared/conversations/ConversationTable'
import { conversationRow, type ListedRow } from '../../shared/conversations/rows'
import { useConversationsById } from '../../shared/conversations/useConversationsById'
import { Toolbar } from '../../shared/panel/Panel'
import { useSaveSettings, useSettings } from '../../shared/settings/useSettings'
import { searchRows, type MenuItem } from '../../shared/table/row'
import { formatTime } from '../../shared/wording/format'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { useAutoArchive } from './backend'

interface EligibilityRow extends ListedRow {
  eligibility: Eligibility
}

/** The states that each filter shows. */
const filters: Record<string, string[] | null> = {
  all: null,
  due: ['due', 'deferred'],
  waiting: ['waiting'],
  protected: ['protected'],
  exempt: ['exempt'],
}

const passing = (rows: EligibilityRow[], filter: string) =>
  rows.filter(({ eligibility }) => filters[filter]?.includes(eligibility.state) ?? true)

export function EligibilityList() {
  const { t } = useTranslation()
  const status = useAutoArchive()
  const conversations = useConversationsById()
  const protectedIds = useSettings().autoArchiveProtectIds
  const save = useSaveSettings()
  const rows = useMemo(
    () =>
      (status.data?.conversations ?? []).flatMap((eligibility): EligibilityRow[] => {
        const conversation = conversations.get(eligibility.id)
        return conversation
          ? [{ ...conversationRow(conversation, t), idleSince: eligibility.idleSince, eligibility }]
          : []
      }),
    [status.data, conversations, t],
  )
  const [filter, setFilter] = useState('all')
  const [query, setQuery] = useState('')
  const found = useMemo(() => searchRows(rows, query), [rows, query])
  const shown = useMemo(() => passing(found, filter), [found, filter])
  const protection = (id: string): MenuItem => {
    const others = protectedIds.filter((other) => other !== id)
    const isListed = others.length < protectedIds.length
    return {
      label: t(isListed ? 'autoarchive.unprotect' : 'autoarchive.protect'),
      icon: isListed ? ShieldOff : Shield,
      run: () => save({ autoArchiveProtectIds: isListed ? others : [...others, id] }),
    }
  }
  return (
    <>
      <Toolbar>
        <Segments
          label={t('autoarchive.filter')}
          value={filter}
          options={Object.keys(filters).map((value) => ({
            value,
            label: t(`autoarchive.states.${value}`),
            count: passing(found, value).length,
          }))}
          onChange={setFilter}
        />
        <SearchField value={query} onChange={setQuery} />
      </Toolbar>
      <ConversationTable
        label={t('autoarchive.list')}
        rows={shown}
        filters={[query, filter]}
        source={status}
        firstSort={{ column: 'idle', descending: true }}
        timeMeaning={t('table.time.lastActivity')}
        empty={t(rows.length > 0 ? 'autoarchive.noMatch' : 'conversation.none')}
        note={({ eligibility }) => <EligibilityNote eligibility={eligibility} />}
        menu={({ eligibility }) => [protection(eligibility.id)]}
      />
    </>
  )
}

function EligibilityNote({ eligibility: { state, action, why, dueAt } }: { eligibility: Eligibility }) {
  const { t } = useTranslation()
  const now = useNow()
  let sentence = why ? explain(why) : t(`autoarchive.next.${action}`)
  if (state === 'waiting' && dueAt != null && dueAt >= now) {
    sentence = t(`autoarchive.later.${action}`, { time: formatTime(dueAt, now) })
  }
  return (
    <>
      <Badge tone={state === 'due' ? 'accent' : 'quiet'}>{t(`autoarchive.states.${state}`)}</Badge>
      <span className="clipped" title={sentence}>
        {sentence}
      </span>
    </>
  )
}
