import { useQuery } from '@tanstack/react-query'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { useMemo, useState } from 'react'
import { FileTree } from '../shared/changes/FileTree'
import { MOST_UNGROUPED, toggle } from '../shared/changes/folders'
import { describeSources } from '../shared/changes/sources'
import { Badge } from '../shared/controls/Badge'
import { IconButton } from '../shared/controls/Button'
import { Checkbox } from '../shared/controls/Checkbox'
import { explain, useTranslation } from '../shared/wording/i18n'
import { Diff, ReadDiff } from '../viewer/Diff'
import type { RewindFile } from './rewind'

interface Props {
  files: RewindFile[]
  ticked: ReadonlySet<RewindFile>
  /** Without it the files cannot be unticked. */
  onTick?: (files: RewindFile[], isTicked: boolean) => void
  /** Gives the diff that a long list came without. */
  readDiff: (file: RewindFile) => Promise<RewindFile>
}

// More diffs than this would push the later files out of sight.
const MOST_OPEN_AT_FIRST = 3

const needsALook = (file: RewindFile) => !file.ticked || file.certainty !== 'exact' || file.flags.includes('merged')

export function FileList({ files, ticked, onTick, readDiff }: Props) {
  const { t } = useTranslation()
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set())
  const [showsAll, setShowsAll] = useState(true)
  const unusual = useMemo(() => files.filter(needsALook), [files])
  if (files.length === 0) return <p className="muted">{t('rewind.files.none')}</p>

  const isLong = files.length > MOST_UNGROUPED
  const flagged = (flag: string) => [...ticked].filter(({ flags }) => flags.includes(flag)).length
  const [removes, merged] = [flagged('removes'), flagged('merged')]
  const totals = Object.entries({ restored: ticked.size - removes - merged, merged, removes })
    .filter(([, count]) => count > 0)
    .map(([name, count]) => t(`history.totals.${name}`, { count }))
  const ticksOf = (below: RewindFile[]) => ({
    ticked: below.filter((file) => ticked.has(file)).length,
    offered: below.filter(({ offered }) => offered).length,
    // A folder's box ticks nothing that would lose someone's work, unless it has nothing else.
    set: (isTicked: boolean) =>
      onTick?.(isTicked && below.some((file) => file.ticked) ? below.filter((file) => file.ticked) : below, isTicked),
  })
  return (
    <>
      {onTick && <p className="muted">{t('rewind.files.ticked', { ticked: ticked.size, count: files.length })}</p>}
      {isLong && (
        <div className="rewind-totals">
          <p>{[...totals, ...describeSources([...ticked])].join(' · ')}</p>
          {unusual.length > 0 && (
            <Checkbox
              label={t('history.totals.unusual', { count: unusual.length })}
              checked={!showsAll}
              onChange={(isOn) => setShowsAll(!isOn)}
            />
          )}
        </div>
      )}
      <FileTree
        label={t('rewind.files.label')}
        className="rewind-files"
        files={showsAll ? files : unusual}
        filters={showsAll}
        ticksOf={ticksOf}
      >
        {(file, name) => (
          <FileLine
            file={file}
            name={file.kind === 'folder' ? `${name}/` : name}
            isTicked={ticked.has(file)}
            isOpen={toggled.has(file.path) !== (files.length <= MOST_OPEN_AT_FIRST || file.flags.includes('merged'))}
            onToggle={() => setToggled(toggle(toggled, file.path))}
            onTick={onTick && ((isTicked) => onTick([file], isTicked))}
            readDiff={readDiff}
          />
        )}
      </FileTree>
    </>
  )
}

interface LineProps extends Pick<Props, 'readDiff'> {
  file: RewindFile
  name: string
  isTicked: boolean
  isOpen: boolean
  onToggle: () => void
  onTick?: (isTicked: boolean) => void
}

function FileLine({ file, name, isTicked, isOpen, onToggle, onTick, readDiff }: LineProps) {
  const { t } = useTranslation()
  const [from, to] = file.modes
  return (
    <>
      <div className="inline">
        <label className="choice" title={file.path}>
          <input
            type="checkbox"
            checked={isTicked}
            disabled={!file.offered || !onTick}
            onChange={(event) => onTick?.(event.target.checked)}
          />
          <bdi>{name}</bdi>
        </label>
        {file.kind !== 'file' && <Badge>{t(`history.kind.${file.kind}`)}</Badge>}
        {to && <Badge>{t('history.modes', { from, to })}</Badge>}
        {file.flags.map((flag) => (
          <Badge key={flag} tone={flag === 'removes' || flag === 'merged' ? 'quiet' : 'warning'}>
            {t(`rewind.flag.${flag}`)}
          </Badge>
        ))}
        <Badge tone={file.certainty === 'exact' ? 'accent' : 'warning'}>
          {t(`rewind.certainty.${file.certainty}`)}
        </Badge>
        <Badge tone="quiet">{t(`rewind.source.${file.source}`)}</Badge>
        {(file.diff || file.deferred) && (
          <IconButton
            icon={isOpen ? ChevronDown : ChevronRight}
            label={t('rewind.files.diff', { name })}
            aria-expanded={isOpen}
            onClick={onToggle}
          />
        )}
      </div>
      {file.why && <p className="muted selectable">{explain(file.why)}</p>}
      {file.note && <p className="muted selectable">{explain(file.note)}</p>}
      {isOpen && file.diff && <Diff text={file.diff} label={name} />}
      {isOpen && file.deferred && <DeferredDiff file={file} readDiff={readDiff} />}
    </>
  )
}

function DeferredDiff({ file, readDiff }: Pick<LineProps, 'file' | 'readDiff'>) {
  const { data, error } = useQuery({
    queryKey: ['rewind', 'diff', file.path, file.seen],
    queryFn: () => readDiff(file),
    gcTime: 0,
  })
  return <ReadDiff text={data?.diff} why={error ?? data?.note} label={file.name} />
}
