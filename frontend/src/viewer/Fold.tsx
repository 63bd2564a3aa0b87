import { ChevronDown, ChevronRight } from 'lucide-react'
import { createContext, use, useEffect, useState, type ReactNode } from 'react'
import type { Occurrence } from './useFound'

/** The names of what is unfolded. They are kept here because an entry unmounts when it scrolls out of view. */
export const Unfolded = createContext(new Set<string>())

/** It opens by itself for each occurrence that is found in it. */
export function useUnfolded(name: string, found?: Occurrence): [boolean, () => void] {
  const unfolded = use(Unfolded)
  const [isOpen, setOpen] = useState(unfolded.has(name))
  const [openedFor, setOpenedFor] = useState<Occurrence>()
  if (found && found !== openedFor) {
    setOpenedFor(found)
    setOpen(true)
  }
  useEffect(() => void (isOpen ? unfolded.add(name) : unfolded.delete(name)), [unfolded, name, isOpen])
  return [isOpen, () => setOpen(!isOpen)]
}

interface Props {
  name: string
  label: ReactNode
  found?: Occurrence
  children: ReactNode
}

/** One line that opens. Its children are not drawn, and so load nothing, until then. */
export function Fold({ name, label, found, children }: Props) {
  const [isOpen, toggle] = useUnfolded(name, found)
  return (
    <div className="fold">
      <button type="button" aria-expanded={isOpen} onClick={toggle}>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        {label}
      </button>
      {isOpen && <div className="stack fold-body">{children}</div>}
    </div>
  )
}
