import { DropdownMenu } from 'radix-ui'
import { Fragment, useRef } from 'react'
import { createPortal } from 'react-dom'
import type { MenuItem } from './row'
import '../controls/overlays.css'

interface Props {
  label: string
  x: number
  y: number
  groups: MenuItem[][]
  onClose: () => void
  returnFocus: () => void
}

/** One menu serves all of a table's rows, so it is anchored to a point rather than to a button. */
export function RowMenu({ label, x, y, groups, onClose, returnFocus }: Props) {
  // The item runs once the focus is back, so that a dialog it opens knows where to return it.
  const chosen = useRef<MenuItem | null>(null)
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      {createPortal(
        <DropdownMenu.Trigger asChild>
          <span aria-hidden style={{ position: 'fixed', left: x, top: y }} />
        </DropdownMenu.Trigger>,
        document.body,
      )}
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          // Beside the point it can slide up to fit. In a low window there is no room above or below.
          side="right"
          align="start"
          loop
          collisionPadding={8}
          aria-label={label}
          aria-labelledby={undefined}
          onCloseAutoFocus={(event) => {
            event.preventDefault()
            if (document.activeElement === document.body) returnFocus()
            chosen.current?.run()
          }}
        >
          {groups
            .filter((items) => items.length > 0)
            .map((items, place) => (
              <Fragment key={place}>
                {place > 0 && <DropdownMenu.Separator />}
                {items.map((item) => (
                  <DropdownMenu.Item
                    key={item.label}
                    className={item.destroys ? 'destroys' : undefined}
                    aria-keyshortcuts={item.key}
                    disabled={!!item.disabledBecause}
                    onSelect={() => (chosen.current = item)}
                  >
                    <item.icon />
                    <span>
                      {item.label}
                      {item.disabledBecause && <small>{item.disabledBecause}</small>}
                    </span>
                    {item.key && <kbd aria-hidden>{item.key}</kbd>}
                  </DropdownMenu.Item>
                ))}
              </Fragment>
            ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
