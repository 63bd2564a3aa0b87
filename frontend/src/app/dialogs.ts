import { loadedLater } from '../shared/later'

export const PlanDialog = loadedLater<object>(async () => (await import('../shared/changes/PlanDialog')).PlanDialog)
export const HandoverDialog = loadedLater(async () => (await import('../viewer/HandoverDialog')).HandoverDialog)
