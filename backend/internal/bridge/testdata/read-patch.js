// Evaluates its input's lines with `isRead(file)` in scope, which says whether DSH reads that patch file.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { obeyLines } from './lines.js'

const boot = join(process.argv[2], 'node_modules/@deepseek-ai/dsh-app-boot/lib/index.js')
const { loadOptionalPatches } = await import(pathToFileURL(boot))

await obeyLines({
  isRead: (file) =>
    Promise.try(loadOptionalPatches, 'dsh', file).then(
      () => true,
      () => false,
    ),
})
