import type { Node, Nodes } from 'mdast'
import type { Extension as TreeExtension, Handle } from 'mdast-util-from-markdown'
import type { Extension } from 'micromark-util-types'
import { matchAt, stretch } from './stretch'

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    formula: 'formula'
    formulaBlock: 'formulaBlock'
  }
}

/** Those after this many in one message stay as they are written. */
const MOST_FORMULAS = 500

const inDollars = /\$((?:[^$\\`\r\n]|\\.){1,2000})\$(?![\w{($])/y
const inDoubleDollars = /\$\$((?:[^$\\`]|\\[^]){1,8000})\$\$/y
const inParentheses = /\\\((?:[^\\]|\\[^()]){1,8000}\\\)/y
const inBrackets = /\\\[((?:[^\\]|\\[^[\]]){1,8000})\\\]/y
const restOfLine = /[ \t]*(?=[\r\n]|$)/y

/** Tells "5 $ or 10 $" from "$ a + b $". */
function isProse(text: string) {
  const bare = text.replace(/\\[a-z]+(\{[^{}]*\})?/gi, '\\')
  return /\p{Script=Han}|[a-z]{3} +[a-z]{3}/u.test(bare) || (/[a-z]{2}/.test(bare) && !/[\\^_=<>+(]/.test(bare))
}

/** Prices and shell variables have dollars too: "$5 and $10", "$HOME/$USER", "$? or $#". */
function dollarsAt(source: string, offset: number) {
  if (/[\d$]/.test(source.charAt(offset - 1))) return 0
  const [found, tex] = matchAt(inDoubleDollars, source, offset) ?? matchAt(inDollars, source, offset) ?? []
  if (!found || !tex?.trim() || /^[?#@!]/.test(tex)) return 0
  const [opensApart, closesApart] = [/^\s/.test(tex), /\s$/.test(tex)]
  if (opensApart !== closesApart && !found.startsWith('$$')) return 0
  return (opensApart || closesApart || /^\d/.test(tex)) && isProse(tex) ? 0 : found.length
}

/** Within a line, \[1\] is Markdown's way to write brackets. */
function backslashesAt(source: string, offset: number) {
  const [found = '', tex = ''] = matchAt(inBrackets, source, offset) ?? []
  return /\\[a-z]|[\^=]/i.test(tex) ? found.length : (matchAt(inParentheses, source, offset)?.[0].length ?? 0)
}

/** A formula with its lines to itself may hold what would otherwise start a list or a heading. */
function blockAt(source: string, offset: number) {
  const found = (matchAt(inDoubleDollars, source, offset) ?? matchAt(inBrackets, source, offset))?.[0]
  const rest = found && matchAt(restOfLine, source, offset + found.length)
  return rest ? found.length + rest[0].length : 0
}

/** Reads the delimiters that DSH does: $…$ and \(…\) in a line, $$…$$ and \[…\] set apart. */
export function formulaSyntax(source: string): Extension {
  const block = stretch('formulaBlock', (offset) => blockAt(source, offset))
  const [dollar, backslash] = ['$'.charCodeAt(0), '\\'.charCodeAt(0)]
  return {
    flow: { [dollar]: block, [backslash]: block },
    text: {
      [dollar]: stretch('formula', (offset) => dollarsAt(source, offset)),
      [backslash]: stretch('formula', (offset) => backslashesAt(source, offset)),
    },
  }
}

/** Makes each formula, and each code block of "math", a data element: its value is the TeX, and its text what was written. */
export function formulaTree(): TreeExtension {
  let count = 0
  function draw(node: Node, written: string, tex: string, isBlock: boolean) {
    const hProperties = { value: ++count > MOST_FORMULAS ? '' : tex, className: isBlock ? ['is-block'] : [] }
    Object.assign(node, { type: 'formula', children: [{ type: 'text', value: written }] })
    node.data = { hName: 'data', hProperties }
  }
  const enter: Handle = function (token) {
    const written = this.sliceSerialize(token).trim()
    const edge = /^\$[^$]/.test(written) ? 1 : 2
    const node: Nodes = { type: 'inlineCode', value: '' }
    draw(node, written, written.slice(edge, -edge), token.type === 'formulaBlock' || written.startsWith('\\['))
    this.enter(node, token)
  }
  const exit: Handle = function (token) {
    this.exit(token)
  }
  function drawFenced(node: Nodes) {
    if (node.type === 'code' && node.lang === 'math') draw(node, node.value, node.value, true)
    else if ('children' in node) node.children.forEach(drawFenced)
  }
  return {
    enter: { formula: enter, formulaBlock: enter },
    exit: { formula: exit, formulaBlock: exit },
    transforms: [drawFenced],
  }
}
