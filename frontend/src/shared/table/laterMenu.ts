import { loadedLater } from '../later'

export const RowMenu = loadedLater(async () => (await import('./RowMenu')).RowMenu)
