import { ChevronDown, ChevronRight } from 'lucide-react'
import { createContext, use, useState, type ReactNode } from 'react'

/** The names of what the user unfolded. They are kept here because an entry unmounts when it scrolls out of view. */
export const Unfolded = createContext(new Set<string>())

export function useUnfolded(name: string): [boolean, () => void] {
  const unfolded = use(Unfolded)
  const [isOpen, setOpen] = useState(unfolded.has(name))
  function toggle() {
    if (!unfolded.delete(name)) unfolded.add(name)
    setOpen(!isOpen)
  }
  return [isOpen, toggle]
}

/** One line that opens. Its children are not drawn, and so load nothing, until then. */
export function Fold({ name, label, children }: { name: string; label: ReactNode; children: ReactNode }) {
  const [isOpen, toggle] = useUnfolded(name)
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
