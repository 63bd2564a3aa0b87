import { t } from '../wording/i18n'

/** Says how many files come from a checkpoint, a snapshot and the log. */
export function describeSources(files: { source?: string }[]) {
  return ['checkpoint', 'snapshot', 'log']
    .map((source) => ({ source, count: files.filter((file) => file.source === source).length }))
    .filter(({ count }) => count > 0)
    .map(({ source, count }) => t(`history.sources.${source}`, { count }))
}
