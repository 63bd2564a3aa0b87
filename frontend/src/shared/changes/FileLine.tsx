import type { ItemFile } from '../backend/types'
import { Badge } from '../controls/Badge'
import { explain, useTranslation } from '../wording/i18n'
import { toneOf } from './tally'
import type { FileTicks } from './useFileTicks'

/** A project file under its item. It has a tick where the user may choose, and otherwise its status. */
export function FileLine({ file, name, ticks }: { file: ItemFile; name: string; ticks?: FileTicks }) {
  const { t } = useTranslation()
  const path = (
    <span className="plan-path clipped" title={file.path}>
      <bdi>{name}</bdi>
    </span>
  )
  return (
    <div className="plan-file">
      {ticks ? (
        <label className="choice">
          <input
            type="checkbox"
            disabled={!file.offered}
            checked={ticks.has(file)}
            onChange={(event) => ticks.set([file], event.target.checked)}
          />
          {path}
        </label>
      ) : (
        <div className="inline">
          {path}
          <Badge tone={file.status === 'skipped' ? 'quiet' : toneOf(file.status)}>
            {t(`changes.file.${file.status}`)}
          </Badge>
        </div>
      )}
      {file.why && <p className="muted selectable">{explain(file.why)}</p>}
    </div>
  )
}
