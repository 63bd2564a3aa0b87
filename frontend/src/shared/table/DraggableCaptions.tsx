import {
  DndContext,
  PointerSensor,
  pointerWithin,
  useSensor,
  useSensors,
  type Announcements,
  type CollisionDetection,
} from '@dnd-kit/core'
import { restrictToHorizontalAxis } from '@dnd-kit/modifiers'
import { horizontalListSortingStrategy, SortableContext, useSortable } from '@dnd-kit/sortable'
import { CSS } from '@dnd-kit/utilities'
import { useTranslation } from '../wording/i18n'
import { Caption, type CaptionProps, type CaptionsProps } from './Caption'
import { moveColumn, type ColumnId } from './layout'

// A shorter movement is a click, which sorts.
const dragOptions = { activationConstraint: { distance: 5 } }

/** Finds the caption under the pointer, even when the pointer has strayed above or below the header. */
const captionAtPointer: CollisionDetection = (drag) =>
  pointerWithin({
    ...drag,
    pointerCoordinates: drag.pointerCoordinates && { x: drag.pointerCoordinates.x, y: drag.collisionRect.top + 1 },
  })

export function DraggableCaptions({ control, captions }: CaptionsProps) {
  const { t } = useTranslation()
  const sensors = useSensors(useSensor(PointerSensor, dragOptions))
  const { layout } = control
  const announcements: Announcements = {
    onDragStart: () => undefined,
    onDragOver: () => undefined,
    onDragCancel: () => undefined,
    onDragEnd: ({ active, over }) =>
      over ? t('table.moved', { caption: t(`table.columns.${active.id}`) }) : undefined,
  }
  return (
    <DndContext
      sensors={sensors}
      modifiers={[restrictToHorizontalAxis]}
      collisionDetection={captionAtPointer}
      autoScroll={{ threshold: { x: 0.05, y: 0 } }}
      accessibility={{ container: document.body, announcements }}
      onDragEnd={({ active, over }) => {
        if (over) control.store(moveColumn(layout, active.id as ColumnId, layout.order.indexOf(over.id as ColumnId)))
      }}
    >
      <SortableContext items={layout.order} strategy={horizontalListSortingStrategy}>
        {captions.map((props) => (
          <Draggable key={props.id} {...props} />
        ))}
      </SortableContext>
    </DndContext>
  )
}

function Draggable(props: CaptionProps) {
  const { setNodeRef, listeners, transform, transition, isDragging } = useSortable({ id: props.id })
  const style = { transform: CSS.Translate.toString(transform), transition }
  return <Caption {...props} ref={setNodeRef} style={style} listeners={listeners} isDragging={isDragging} />
}
