// Evaluates its input's lines with `takes(name, base64)` in scope, which says whether DSH's own reader takes that file.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { obeyLines } from '../../../bridge/testdata/lines.js'

const [install, folder] = process.argv.slice(2)
const load = (name) => import(pathToFileURL(join(install, 'node_modules/@deepseek-ai', name, 'lib/index.js')))
const boot = await load('dsh-app-boot')
const { parseCredentialsDocument } = await load('dsh-credentials-local')
const { FileSettingsProvider } = await load('dsh-settings-file')
process.env.DSH_HOME = folder
process.removeAllListeners('warning')
mkdirSync(folder, { recursive: true })

const readers = {
  'cordis.patch.yml': (path) => boot.composeEntries([boot.loadOptionalPatches('dsh', path)]),
  'settings.yaml': (_, text) => FileSettingsProvider.prototype.parse.call({ spec: { format: 'yaml' } }, text),
  '.credentials.yaml': (path, text) => parseCredentialsDocument(text, path),
  '.env': () => boot.loadLayeredEnv('dsh', folder),
  'profiles/web/package.json': () => boot.readProfileManifest('dsh', folder),
}

await obeyLines({
  takes(name, base64) {
    const path = join(folder, name.split('/').at(-1))
    const data = Buffer.from(base64, 'base64')
    writeFileSync(path, data)
    return Promise.try(readers[name], path, data.toString('utf8')).then(
      () => true,
      () => false,
    )
  },
})
