// Starts Keeper's program for DSH's page. No command line here confirms a change or lifts a lock.

import { execFile, spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { within } from './control.js'
import { badRequest, idOf, plainIdOf } from './input.js'

const MARKS = ['favorite', 'unfavorite', 'lock']
const PANELS = ['start', 'archive', 'delete', 'snapshots', 'cache', 'favorites', 'autoarchive', 'settings']
const ABOUT_A_MESSAGE = ['undo', 'edit', 'withdraw']
const ABOUT_A_CONVERSATION = ['delete', 'move', 'handover', 'export', 'unlock']
/** A Keeper that has not failed by then has started. */
const START_MS = 2000
const COMMAND_TIMEOUT_MS = 120_000

/**
 * Gives the command that sets a mark or the sound, if the page asks for one.
 * @param {Record<string, unknown>} asked
 */
export function commandFor({ action, id }) {
  if (action === 'mute' || action === 'unmute') return ['config', 'set', 'alertSound', String(action === 'unmute')]
  const mark = MARKS.find((name) => name === action)
  return mark && [mark, '--', plainIdOf(id)]
}

/**
 * Gives the flags that open Keeper's window where the page asks.
 * @param {Record<string, unknown>} asked
 */
export function targetFor({ action, id, message, turn, panel }) {
  if (action === 'window') return []
  if (action === 'bin') return ['--panel', 'bin']
  if (action === 'test-alert') return ['--test-alert']
  if (action === 'panel') {
    const known = PANELS.find((name) => name === panel)
    if (!known) throw badRequest('panel')
    return ['--panel', known]
  }
  const open = ['--open', plainIdOf(id)]
  if (action === 'open') return open
  if (typeof action !== 'string') throw badRequest('action')
  if (action === 'changes' && Number.isSafeInteger(turn)) return [...open, '--dialog', action, `--turn=${turn}`]
  if (ABOUT_A_MESSAGE.includes(action)) return [...open, '--dialog', action, `--message=${idOf(message)}`]
  if (ABOUT_A_CONVERSATION.includes(action)) return [...open, '--dialog', action]
  throw badRequest('action')
}

/**
 * Opens Keeper's window, and says whether the program started.
 * @param {string} executable
 * @param {string} home
 * @param {string[]} target
 */
export async function launch(executable, home, target) {
  /** @type {Promise<boolean>} */
  const ended = new Promise((resolve) => {
    const parameters = ['--home', home, '--from-dsh', ...target]
    spawn(executable, parameters, { ...optionsFor(executable), detached: true, stdio: 'ignore', shell: false })
      .on('error', () => resolve(false))
      .on('exit', (status) => resolve(status === 0))
      .unref()
  })
  return (await within(START_MS, ended)) ?? true
}

/**
 * Runs one of Keeper's commands, and gives what it printed, or undefined if it failed.
 * @param {string} executable
 * @param {string} home
 * @param {string[]} command
 * @returns {Promise<string | undefined>}
 */
export function runCommand(executable, home, command) {
  const options = { ...optionsFor(executable), windowsHide: true, timeout: COMMAND_TIMEOUT_MS }
  return new Promise((resolve) => {
    execFile(withoutWindow(executable), ['--home', home, ...command], options, (error, output) =>
      resolve(error ? undefined : output),
    )
  })
}

/**
 * Gives the console program, where there is one. Windows shows a busy pointer whenever a windowed program starts.
 * @param {string} executable
 */
export function withoutWindow(executable) {
  const other = executable.replace(/\.exe$/i, '.com')
  return existsSync(other) ? other : executable
}

/** @param {string} executable */
function optionsFor(executable) {
  // Keeper may open DSH in turn, whose executable would then run as plain Node.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^ELECTRON_RUN_AS_NODE$/i.test(name)))
  return { env, cwd: dirname(executable) }
}
