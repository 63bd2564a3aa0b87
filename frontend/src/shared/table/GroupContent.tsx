import { ChevronDown, ChevronRight } from 'lucide-react'
import { Badge } from '../controls/Badge'
import { formatCount } from '../wording/format'
import { Cells } from './Cells'
import type { Group } from './groups'
import type { ColumnId } from './layout'
import type { Row } from './row'
import { RowTick } from './RowTick'
import type { Ticks } from './ticks'

export function GroupContent({ group, order, ticks }: { group: Group<Row>; order: ColumnId[]; ticks?: Ticks }) {
  return (
    <>
      {ticks && <RowTick row={group} ticked={ticks.has(group)} inPart={group.members.some(ticks.has)} />}
      <Cells
        row={{ ...group, workspace: '' }}
        order={order}
        lead={group.isOpen ? <ChevronDown /> : <ChevronRight />}
        badges={() => <Badge>{formatCount(group.members.length)}</Badge>}
      />
      <div role="gridcell" className="row-actions" />
    </>
  )
}
