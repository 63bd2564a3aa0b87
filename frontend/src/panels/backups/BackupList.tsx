import { BookOpen, FolderOpen, Undo2 } from 'lucide-react'
import { useMemo } from 'react'
import * as api from '../../shared/backend/api'
import type { Backup } from '../../shared/backend/types'
import { Badge } from '../../shared/controls/Badge'
import { Button } from '../../shared/controls/Button'
import { reportFailure } from '../../shared/controls/toasts'
import type { Row } from '../../shared/table/row'
import { Table } from '../../shared/table/Table'
import { explain, useTranslation } from '../../shared/wording/i18n'
import { restoreFrom } from './restoreFrom'
import { useBackups } from './useBackups'

interface BackupRow extends Row {
  backup: Backup
}

export function BackupList({ from, onOpen }: { from: string; onOpen: (backup: Backup) => void }) {
  const { t } = useTranslation()
  const list = useBackups(from)
  const rows = useMemo(
    () =>
      (list.data ?? []).map((backup): BackupRow => ({
        key: backup.folder + backup.backup,
        name: backup.backup,
        id: backup.backup,
        time: backup.at,
        idleSince: backup.at,
        ...(!backup.why && { bytes: backup.bytes, files: backup.files }),
        backup,
      })),
    [list.data],
  )
  const whyNot = ({ why }: Backup) => (why ? explain(why) : undefined)
  return (
    <Table
      label={t('backups.list')}
      rows={rows}
      filters={from}
      source={list}
      firstSort={{ column: 'time', descending: true }}
      timeMeaning={t('backups.taken')}
      empty={t(from ? 'backups.empty' : 'backups.needsFolder')}
      note={({ backup }) => <BackupNote backup={backup} onOpen={() => onOpen(backup)} />}
      opener={({ backup }) => (backup.why ? undefined : () => onOpen(backup))}
      menu={({ backup }) => [
        [
          { label: t('backups.browse'), icon: BookOpen, disabledBecause: whyNot(backup), run: () => onOpen(backup) },
          {
            label: t('backups.restoreAll'),
            icon: Undo2,
            disabledBecause: whyNot(backup),
            run: () => restoreFrom(backup, { all: true }),
          },
          {
            label: t('common.openLocation'),
            icon: FolderOpen,
            run: () => void api.Backups.Reveal(from, backup.backup).catch(reportFailure),
          },
        ],
      ]}
    />
  )
}

function BackupNote({ backup, onOpen }: { backup: Backup; onOpen: () => void }) {
  const { t } = useTranslation()
  const { why, own, partial, home, machine, conversations } = backup
  const sentence = why ? explain(why) : partial ? t('backups.partial') : !own && t('backups.foreign', { home, machine })
  return (
    <>
      {why ? (
        <Badge tone="warning">{t('backups.unreadable')}</Badge>
      ) : (
        <Button kind="link" tabIndex={-1} onClick={onOpen}>
          {t('backups.conversations', { count: conversations })}
        </Button>
      )}
      {sentence && (
        <span className="clipped" title={sentence}>
          {sentence}
        </span>
      )}
    </>
  )
}
