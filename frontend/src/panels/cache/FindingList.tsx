import { BrushCleaning, Link } from 'lucide-react'
import { useMemo } from 'react'
import { useFindings, useOverview } from '../../shared/backend/queries'
import { reveal } from '../../shared/backend/system'
import type { Finding } from '../../shared/backend/types'
import { review, reviewConnect } from '../../shared/changes/changes'
import { queuedFor } from '../../shared/changes/queue'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { ConversationTable } from '../../shared/conversations/ConversationTable'
import { FindingCause } from '../../shared/conversations/FindingCause'
import { findingRow, type FindingRow } from '../../shared/conversations/findings'
import { copyPathItem, pathItems } from '../../shared/conversations/menu'
import { useConversationsById } from '../../shared/conversations/useConversationsById'
import { LeftAlone } from '../../shared/panel/Frees'
import { Footer } from '../../shared/panel/Panel'
import { reachOf } from '../../shared/panel/reach'
import { SettingCheckbox } from '../../shared/settings/SettingCheckbox'
import { useSettings } from '../../shared/settings/useSettings'
import { useTicks } from '../../shared/table/ticks'
import { t, useTranslation } from '../../shared/wording/i18n'
import { isSpared, relink, UNGROUPED_LIMIT } from './findings'

function findingMenu({ finding, conversation }: FindingRow) {
  if (conversation) return []
  return finding.kind === 'missing-folder'
    ? [{ label: t('transfer.relink.button'), icon: Link, run: () => relink(finding) }, copyPathItem(finding.path)]
    : pathItems(finding.path)
}

/** A delete is advised only where it is allowed, and nothing stands in the way of attaching. */
const refusalOf = ({ finding, conversation }: FindingRow) =>
  finding.advice === 'archive' ? conversation?.archiveRefusal : undefined

/** `visit` changes whenever a tab is chosen. */
export function FindingList({ kind, visit }: { kind: string; visit: number }) {
  const { t } = useTranslation()
  const findings = useFindings()
  const conversations = useConversationsById()
  const { spareMarkedGhosts, hideUngrouped } = useSettings()
  const { bridge, queue } = useOverview()
  const rows = useMemo(() => {
    function whyBlocked(finding: Finding) {
      if (isSpared(finding, spareMarkedGhosts)) return t('cache.spared')
      if (finding.advice === 'manual' || !finding.id) return t('cache.leftToYou')
      return queuedFor(queue, finding.id) ? t('conversation.alreadyQueued') : undefined
    }
    return (findings.data ?? [])
      .filter((finding) => finding.kind === kind)
      .map((finding): FindingRow => ({
        ...findingRow(finding, t),
        blocked: whyBlocked(finding),
        preTicked: true,
        // A ghost record or a leftover folder has no conversation to star or archive.
        conversation: kind === 'ghost-cache' || kind === 'leftover' ? undefined : conversations.get(finding.id ?? ''),
      }))
  }, [findings.data, kind, conversations, queue, spareMarkedGhosts, t])
  const ticks = useTicks(rows)
  const reach = reachOf(ticks.rows, refusalOf, kind === 'ungrouped' ? UNGROUPED_LIMIT : Infinity)
  const ids = reach.rows.flatMap((row) => row.id ?? [])

  return (
    <>
      <ConversationTable
        label={t(`cache.kinds.${kind}.name`)}
        rows={rows}
        filters={visit}
        source={findings}
        ticks={ticks}
        firstSort={{ column: 'time', descending: true }}
        timeMeaning={t('table.time.created')}
        empty={t(`cache.kinds.${kind}.empty`)}
        note={({ finding }) => <FindingNote finding={finding} isSpared={isSpared(finding, spareMarkedGhosts)} />}
        menu={findingMenu}
      />
      <Footer
        buttons={
          <Button
            kind="primary"
            icon={BrushCleaning}
            disabledBecause={reach.disabledBecause}
            onClick={() => review({ action: 'clean', kind, ids })}
          >
            {t('common.cleanUp', { count: ids.length })}
          </Button>
        }
      >
        {kind === 'ungrouped' && <SettingCheckbox name="hideUngrouped" label={t('settings.hideUngrouped')} />}
        {kind === 'ungrouped' && hideUngrouped && bridge === 'absent' && (
          <Button kind="link" onClick={reviewConnect}>
            {t('bridge.needed')}
          </Button>
        )}
        {kind === 'ghost-cache' && <SettingCheckbox name="spareMarkedGhosts" label={t('settings.spareMarkedGhosts')} />}
        <LeftAlone reach={reach} />
      </Footer>
    </>
  )
}

/** A finding's advice and its cause. */
function FindingNote({ finding, isSpared }: { finding: Finding; isSpared: boolean }) {
  const { t } = useTranslation()
  const advice = isSpared ? 'spared' : finding.advice
  const isGhost = finding.kind === 'ghost-cache'
  return (
    <>
      <Badge tone={advice === 'delete' ? 'danger' : advice === 'attach' || advice === 'archive' ? 'accent' : 'quiet'}>
        {t(`cache.advice.${advice}`)}
      </Badge>
      {isGhost && finding.pinned && <Badge>{t('conversation.marks.pinned')}</Badge>}
      {isGhost && finding.archived && <Badge>{t('conversation.marks.archived')}</Badge>}
      {finding.kind === 'missing-folder' && (
        <Button kind="link" tabIndex={-1} onClick={() => relink(finding)}>
          {t('transfer.relink.button')}
        </Button>
      )}
      {finding.kind === 'leftover' && (
        <Button kind="link" tabIndex={-1} onClick={() => reveal(finding.path)}>
          {t('common.openLocation')}
        </Button>
      )}
      {/* Last, because in a narrow window it runs out of sight. */}
      <FindingCause finding={finding} />
    </>
  )
}
