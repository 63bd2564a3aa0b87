/** A line of a file list: a folder with all the files below it, or one file. `name` is relative to the folder above. */
export type TreeRow<T> = { key: string; name: string; depth: number } & (
  { file: T; files?: undefined } | { file?: undefined; files: T[]; isOpen: boolean }
)

/** Up to this many files are listed as they are. */
export const MOST_UNGROUPED = 20

/** The longest start that all paths share, up to and with a slash. */
function sharedFolder(paths: string[]) {
  let shared = paths[0]!.replace(/[^\\/]*$/, '')
  for (const path of paths) while (!path.startsWith(shared)) shared = shared.replace(/[^\\/]*[\\/]$/, '')
  return shared
}

/**
 * Groups a long list by folder. Folders start closed, except one that holds everything, and `toggled` has those that
 * the user opened or closed. A folder with one file gets no line of its own.
 */
export function treeRows<T>(files: T[], pathOf: (file: T) => string, toggled: ReadonlySet<string>): TreeRow<T>[] {
  const fileRow = (file: T, above: string, depth: number) => {
    return { key: pathOf(file), name: pathOf(file).slice(above.length), depth, file }
  }
  function below(within: T[], above: string, depth: number): TreeRow<T>[] {
    const groups = new Map<string, T[]>()
    for (const file of within) {
      const part = /^[^\\/]*[\\/]/.exec(pathOf(file).slice(above.length))?.[0] ?? ''
      if (!groups.get(part)?.push(file)) groups.set(part, [file])
    }
    const own = groups.get('') ?? []
    groups.delete('')
    const folders = [...groups.values()].flatMap((group): TreeRow<T>[] => {
      if (group.length === 1) return [fileRow(group[0]!, above, depth)]
      const key = sharedFolder(group.map(pathOf))
      const isOpen = toggled.has(key) !== (group.length === files.length)
      const row = { key, name: key.slice(above.length), depth, files: group, isOpen }
      return isOpen ? [row, ...below(group, key, depth + 1)] : [row]
    })
    return [...folders, ...own.map((file) => fileRow(file, above, depth))]
  }
  return files.length <= MOST_UNGROUPED ? files.map((file) => fileRow(file, '', 0)) : below(files, '', 0)
}

export function toggle(set: ReadonlySet<string>, key: string) {
  const next = new Set(set)
  if (!next.delete(key)) next.add(key)
  return next
}
