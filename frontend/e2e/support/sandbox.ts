import { execFileSync, spawn, type ChildProcess } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { expect } from '@playwright/test'
import { builtProgram, freePort, stop } from './processes'

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : [])

export function writeFile(path: string, text: string, mode?: number) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text, { mode })
}

/** A temporary user: their folders, their DSH home, and the programs that run as them. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'keeper-')))
  readonly home = join(this.root, 'home')
  readonly user = join(this.root, 'user')
  readonly registryFile = join(this.home, 'storages', 'workspace.json')
  readonly preferencesFile = join(this.user, '.config', 'dsh-keeper', 'preferences.json')
  readonly trash = join(this.user, '.local', 'share', 'Trash', 'files')
  readonly loginEntry = join(this.user, '.config', 'autostart', 'dsh-keeper.desktop')
  readonly bin = join(this.home, 'keeper', 'bin')
  /** What Keeper printed. */
  output = ''

  private readonly revealedFile = join(this.root, 'revealed')
  private readonly variables: NodeJS.ProcessEnv
  private readonly children: ChildProcess[] = []

  constructor(desktop: NodeJS.ProcessEnv) {
    const [programs, runtime, temporary] = ['programs', 'run', 'tmp'].map((name) => join(this.root, name))
    for (const folder of [this.user, runtime, temporary]) mkdirSync(folder, { mode: 0o700 })
    writeFile(join(programs, 'xdg-open'), `#!/bin/sh\nprintf %s "$1" > '${this.revealedFile}'\n`, 0o755)
    // Nothing else is inherited, so the other XDG folders lie under this HOME.
    this.variables = {
      ...desktop,
      PATH: programs + delimiter + process.env.PATH,
      HOME: this.user,
      XDG_RUNTIME_DIR: runtime,
      TMPDIR: temporary,
      LANG: 'C.UTF-8',
      NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
      NO_AT_BRIDGE: '1',
      // Software OpenGL would spend the cores on a window that nobody sees.
      WEBKIT_DISABLE_COMPOSITING_MODE: '1',
    }
  }

  makeSampleHome(extra: number) {
    execFileSync(builtProgram('KEEPER_SAMPLE_BINARY'), ['-extra', String(extra), this.root], { env: this.variables })
  }

  /** Has the programs that start from now on hand a second launch to the first Keeper, as the installed one does. */
  takeSecondLaunches() {
    this.variables.singleinstance = 'yes'
  }

  /** Gives the address of its page. */
  async startKeeper(args: string[]): Promise<string> {
    const devserver = `127.0.0.1:${await freePort()}`
    const assetdir = join(import.meta.dirname, '..', '..', 'dist')
    const keeper = this.start(builtProgram('KEEPER_DEV_BINARY'), args, { devserver, assetdir })
    for (const stream of [keeper.stdout, keeper.stderr]) stream.on('data', (text) => (this.output += text))
    const address = `http://${devserver}/`
    await expect(() => fetch(address)).toPass({ intervals: [50], timeout: 30_000 })
    return address
  }

  /** Runs one of Keeper's commands on the home, and gives what it printed. */
  command(...args: string[]) {
    return execFileSync(builtProgram('KEEPER_DEV_BINARY'), ['--home', this.home, ...args], {
      env: this.variables,
      encoding: 'utf8',
    })
  }

  /** Starts a process that looks like DSH on a home and does nothing. Gives the function that ends it. */
  startIdleDsh(home = this.home): () => Promise<void> {
    const script = join(this.root, '@deepseek-ai', 'dsh', 'lib', 'bin.js')
    writeFile(script, 'setInterval(() => {}, 60_000)\n')
    const dsh = this.start(process.execPath, [script, 'web'], { DSH_HOME: home })
    return () => stop(dsh)
  }

  registry = () => JSON.parse(readFileSync(this.registryFile, 'utf8'))
  archivedIds = (): string[] => this.registry().global.archivedSessionIds
  preferences = () => (existsSync(this.preferencesFile) ? JSON.parse(readFileSync(this.preferencesFile, 'utf8')) : {})
  inTrash = () => namesIn(this.trash)
  inBin = () => namesIn(this.bin)
  /** The folder or address that the desktop was last asked to open. */
  revealed = () => (existsSync(this.revealedFile) ? readFileSync(this.revealedFile, 'utf8') : undefined)

  async close() {
    await Promise.all(this.children.map((child) => stop(child, 'SIGKILL')))
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 })
  }

  start(program: string, args: string[], variables: NodeJS.ProcessEnv) {
    const child = spawn(program, args, { cwd: this.root, env: { ...this.variables, ...variables } })
    this.children.push(child)
    return child
  }
}
