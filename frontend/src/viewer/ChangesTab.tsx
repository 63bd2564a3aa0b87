import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { use, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { history } from '../../wailsjs/go/models'
import { FILE_HISTORY, question } from '../rewind/rewind'
import * as api from '../shared/backend/api'
import { FileTree } from '../shared/changes/FileTree'
import { toggle } from '../shared/changes/folders'
import { Badge } from '../shared/controls/Badge'
import { Button } from '../shared/controls/Button'
import { DropDown } from '../shared/controls/DropDown'
import { Empty, Reading, Unreadable } from '../shared/controls/Placeholder'
import { SearchField } from '../shared/controls/SearchField'
import { formatCount } from '../shared/wording/format'
import { explain, joinSentences, useTranslation } from '../shared/wording/i18n'
import { Diff } from './Diff'
import { FileHistory } from './FileHistory'
import { Changed, fresh, isUndone, lastTurnOf, RUNNING_REFETCH_MS, Shown, type Outline } from './queries'
import './history.css'

type File = history.File

const MOST_TURNS_NAMED = 4

function useChanges(outline: Outline, query: Partial<history.Query>) {
  const { id, isRunning } = use(Shown)
  const whole = { id, turn: 0, path: '', diffs: false, ...query }
  return useQuery({
    ...fresh,
    queryKey: [FILE_HISTORY, whole, lastTurnOf(outline)],
    queryFn: () => api.History.Changes(whole),
    placeholderData: keepPreviousData,
    refetchInterval: isRunning && RUNNING_REFETCH_MS,
  })
}

/** Every file that the conversation changed, net of all turns or, unless `turn` is 0, in that one. */
export function ChangesTab({ outline, turn }: { outline: Outline; turn: number }) {
  const { t } = useTranslation()
  const { byTurn, show } = use(Changed)
  const [filter, setFilter] = useState('')
  const [opened, setOpened] = useState<File | null>(null)
  const opener = useRef<Element | null>(null)
  const openHistory = (file: File) => {
    opener.current = document.activeElement
    setOpened(file)
  }
  const closeHistory = () => {
    flushSync(() => setOpened(null))
    if (opener.current instanceof HTMLElement) opener.current.focus()
  }
  return (
    <div className="layers changes-tab">
      <div className="panel-body" inert={!!opened}>
        <div className="panel-bar">
          <DropDown
            label={t('history.which')}
            value={turn}
            autoFocus={turn > 0}
            options={[
              { value: 0, label: t('history.allTurns') },
              ...outline.turns
                .filter((heading) => byTurn?.has(heading.turn) || heading.turn === turn)
                .map((heading) => ({
                  value: heading.turn,
                  label: [
                    t('viewer.turn', { turn: heading.turn }),
                    t('history.folder.files', { count: byTurn?.get(heading.turn) ?? 0 }),
                    isUndone(heading) && t(`viewer.turnStates.${heading.fate}`),
                    heading.prompt.slice(0, 40),
                  ]
                    .filter(Boolean)
                    .join(' · '),
                })),
            ]}
            onChange={show}
          />
          <SearchField label={t('history.filter')} value={filter} onChange={setFilter} />
        </div>
        <ChangeList key={turn} outline={outline} turn={turn} filter={filter} onHistory={openHistory} />
      </div>
      {opened && <FileHistory path={opened.path} name={opened.name} onClose={closeHistory} />}
    </div>
  )
}

interface ListProps {
  outline: Outline
  turn: number
  onHistory: (file: File) => void
}

function ChangeList({ filter, ...props }: ListProps & { filter: string }) {
  const { t } = useTranslation()
  const { data, error, refetch } = useChanges(props.outline, { turn: props.turn })
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set())
  if (error) return <Unreadable cause={error} onRetry={refetch} />
  if (!data) return <Reading />
  const files = data.files.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()))
  const totals = ['added', 'modified', 'removed']
    .map((change) => ({ change, count: files.filter((file) => file.change === change).length }))
    .flatMap(({ change, count }) => (count > 0 ? t(`history.counted.${change}`, { count }) : []))
  return (
    <>
      {files.length === 0 ? (
        <Empty>{t(data.files.length > 0 ? 'history.noMatch' : 'history.noChanges')}</Empty>
      ) : (
        <FileTree label={t('history.changedFiles')} className="change-list" files={files} filters={filter}>
          {(file, name) => (
            <ChangeLine
              {...props}
              file={file}
              name={name}
              isOpen={unfolded.has(file.path)}
              onToggle={() => setUnfolded(toggle(unfolded, file.path))}
            />
          )}
        </FileTree>
      )}
      <div className="panel-bar panel-footer">
        <span>{totals.join(' · ')}</span>
        <span className="muted selectable">{joinSentences(data.remarks.map(explain))}</span>
      </div>
    </>
  )
}

interface LineProps extends ListProps {
  file: File
  name: string
  isOpen: boolean
  onToggle: () => void
}

function ChangeLine({ outline, turn, file, name, isOpen, onToggle, onHistory }: LineProps) {
  const { t } = useTranslation()
  const { id } = use(Shown)
  const { path, turns, lines } = file
  const [from, to] = file.modes
  const named = turns.length > MOST_TURNS_NAMED ? `${turns[0]} … ${turns.at(-1)}` : turns.join(', ')
  const restore = () =>
    question.set({ kind: 'file', conversationId: id, path, turn: Math.max(turns[0]!, 1), only: turn > 0 })
  return (
    <>
      <div className="change-line">
        <button type="button" aria-expanded={isOpen} title={path} onClick={onToggle}>
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          <span className={`change-kind ${file.change}`}>{t(`history.change.${file.change}`)}</span>
          <span className="clipped file-path">
            <bdi dir="ltr">{name}</bdi>
          </span>
          {file.unsure && <Badge tone="warning">{t('rewind.flag.cannot-tell')}</Badge>}
          {file.asBefore && <Badge tone="accent">{t('history.asBefore')}</Badge>}
          {file.link && <Badge>{t('history.kind.link')}</Badge>}
          {to && <Badge>{t('history.modes', { from, to })}</Badge>}
          {!!lines?.added && <span className="added">+{formatCount(lines.added)}</span>}
          {!!lines?.removed && <span className="removed">−{formatCount(lines.removed)}</span>}
        </button>
        <span className="muted clipped">
          {t('history.turns', { count: turns.length, turns: named })} · {t(`history.by.${file.by.join('-')}`)}
        </span>
        <Button aria-label={t('history.historyOf', { name })} onClick={() => onHistory(file)}>
          {t('history.history')}
        </Button>
        <Button aria-label={t('history.restoreFile', { name })} onClick={restore}>
          {t('history.restore')}
        </Button>
      </div>
      {isOpen && <ChangeDiff outline={outline} turn={turn} path={path} />}
    </>
  )
}

export function ChangeDiff({ outline, turn, path }: { outline: Outline; turn: number; path: string }) {
  const { t } = useTranslation()
  const { data, error } = useChanges(outline, { turn, path, diffs: true })
  const file = data?.files[0]
  if (!file) return <p className="muted">{error ? explain(error) : t(data ? 'history.noLines' : 'common.reading')}</p>
  const sources = file.sources.map((source) => t(`rewind.source.${source}`))
  return (
    <>
      {file.diff && <Diff text={file.diff} label={file.name} />}
      <p className="muted selectable">{[...sources, ...file.notes.map(explain)].join(' · ')}</p>
    </>
  )
}
