import { Import } from 'lucide-react'
import { useMemo } from 'react'
import { useKept } from '../../shared/backend/kept'
import { useConversations, useWorkspaces } from '../../shared/backend/queries'
import { reviewAll } from '../../shared/changes/changes'
import { Button } from '../../shared/controls/Button'
import { Checkbox } from '../../shared/controls/Checkbox'
import { SearchField } from '../../shared/controls/SearchField'
import { ArchivedFilter, passes, type Filter } from '../../shared/conversations/ArchivedFilter'
import { ConversationTable } from '../../shared/conversations/ConversationTable'
import { conversationRow, isListed, type ListedRow } from '../../shared/conversations/rows'
import { TagFilter } from '../../shared/labels/TagFilter'
import { amountOf } from '../../shared/panel/amounts'
import { Footer, Panel, Toolbar } from '../../shared/panel/Panel'
import type { Grouping } from '../../shared/table/groups'
import { searchRows } from '../../shared/table/row'
import { useTicks } from '../../shared/table/ticks'
import { useTranslation } from '../../shared/wording/i18n'
import { BulkButtons } from './BulkButtons'

function useWorkspaceGrouping(unfolded: boolean): Grouping<ListedRow> {
  const { t } = useTranslation()
  const { data: workspaces } = useWorkspaces()
  return useMemo(() => {
    const titles = workspaces?.map(({ title }) => title) ?? []
    const shared = new Set(titles.filter((title, place) => titles.indexOf(title) !== place))
    function of({ conversation }: ListedRow) {
      const { workspace, cwd } = conversation!
      if (workspace == null) return { key: '', name: t('conversations.ungrouped') }
      // Two workspaces can have one title, but never one folder.
      const name = shared.has(workspace) ? `${workspace} (${cwd})` : workspace
      return { key: name, name }
    }
    return { of, unfolded }
  }, [workspaces, unfolded, t])
}

export function ConversationsPanel() {
  const { t } = useTranslation()
  const conversations = useConversations()
  const [query, setQuery] = useKept('query', '')
  const [filter, setFilter] = useKept<Filter>('filter', 'all')
  const [onlyFavorites, setOnlyFavorites] = useKept('onlyFavorites', false)
  const [onlyLocked, setOnlyLocked] = useKept('onlyLocked', false)
  const [tag, setTag] = useKept('tag', '')
  const all = useMemo(
    () =>
      (conversations.data ?? [])
        .filter(isListed)
        .map((conversation) => ({ ...conversationRow(conversation, t), bytes: conversation.freesBytes, conversation })),
    [conversations.data, t],
  )
  const rows = useMemo(
    () =>
      searchRows(all, query).filter(
        ({ conversation: { archived, favorite, locked, tags } }) =>
          passes(filter, archived) &&
          (favorite || !onlyFavorites) &&
          (locked || !onlyLocked) &&
          (!tag || tags.includes(tag)),
      ),
    [all, query, filter, onlyFavorites, onlyLocked, tag],
  )
  const ticks = useTicks(all, rows)
  const grouping = useWorkspaceGrouping(query.trim() !== '' || onlyFavorites || onlyLocked || tag !== '')

  return (
    <Panel id="conversations">
      <Toolbar>
        <SearchField value={query} onChange={setQuery} />
        <ArchivedFilter value={filter} onChange={setFilter} />
        <TagFilter among={all} value={tag} onChange={setTag} />
        <span className="choices">
          <Checkbox label={t('conversations.onlyFavorites')} checked={onlyFavorites} onChange={setOnlyFavorites} />
          <Checkbox label={t('conversations.onlyLocked')} checked={onlyLocked} onChange={setOnlyLocked} />
        </span>
        <span className="panel-bar-end">
          <Button icon={Import} onClick={() => reviewAll({ action: 'import' })}>
            {t('transfer.import.button')}
          </Button>
        </span>
      </Toolbar>
      <ConversationTable<ListedRow>
        label={t('conversations.list')}
        rows={rows}
        filters={[query, filter, onlyFavorites, onlyLocked, tag]}
        source={conversations}
        ticks={ticks}
        grouping={grouping}
        firstSort={{ column: 'time', descending: true }}
        timeMeaning={t('table.time.lastActivity')}
        empty={t(all.length > 0 ? 'conversations.noMatch' : 'conversation.none')}
      />
      <Footer buttons={<BulkButtons ticks={ticks} />}>
        <span className="muted">
          {ticks.rows.length > 0
            ? t('conversations.ticked', amountOf(ticks.rows))
            : t('conversation.amount', amountOf(rows))}
        </span>
        {ticks.hidden > 0 && <span className="muted">{t('conversations.hidden', { count: ticks.hidden })}</span>}
      </Footer>
    </Panel>
  )
}
