/** @import { Feature } from '../../types/host.js' */

/**
 * Reports that a conversation became resident, busy or idle, or was released.
 * @type {Feature}
 */
export function activity(host) {
  /** @param {{ id: string } | undefined} subject */
  const changed = (subject) => subject && host.feed.publish({ kind: 'activity', session: subject.id })
  host.on('session/created', changed)
  host.on('session/disposed', changed)
  host.on('agent/status', ({ agent }) => changed(agent))
  host.using(['jobs'], (ctx, gone) => {
    const jobs = ctx.get('jobs')
    // The second generation has one stream, which also tells of each piece of a job's output and progress.
    const stop =
      jobs?.events?.subscribe({ owners: 'all' }, ({ type, job }) => {
        if (job?.owner && type !== 'progress') host.attempt(() => changed({ id: String(job.owner) }))
      }) ?? jobs?.onJobsChanged?.((owner) => void host.attempt(() => changed(owner)))
    if (stop) host.whenAborted(gone, stop)
  })
  return []
}
