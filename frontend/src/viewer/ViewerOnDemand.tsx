import { useQuery } from '@tanstack/react-query'
import type { Visit } from './open'

const load = async () => ({ Viewer: (await import('./Viewer')).Viewer })

/** The viewer and its Markdown parser would slow the window's start. React.lazy would hold them back for 300 ms. */
export function ViewerOnDemand({ visit }: { visit: Visit }) {
  const code = useQuery({ queryKey: ['viewer-code'], queryFn: load, gcTime: Infinity, throwOnError: true }).data
  return code && <code.Viewer visit={visit} />
}
