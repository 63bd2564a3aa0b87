import type { Extension as TreeExtension } from 'mdast-util-from-markdown'
import type { Construct, Extension } from 'micromark-util-types'
import { matchAt, stretch } from './stretch'

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    address: 'address'
  }
}

const start = /(?:https?:\/\/|www\.)[a-z\d][^\s<]{0,2000}/iy
const chinesePunctuation = /[\u2014\u2018-\u201f\u2026\u3000-\u303f\uff01-\uff65]/
/** Chinese within an address starts a part of its path or query: /wiki/中文, but not /docs查看. */
const chineseAfterAddress = /^([!-~]*?[a-z\d)*~]|[^/]*\/\/[^/]*?|www[^/]*?)(?=\p{Script=Han})/iu

/** GFM ends an address only at a space, which Chinese does not write. Gives 0 where GFM is right. */
function addressAt(source: string, offset: number) {
  const run = matchAt(start, source, offset)?.[0]
  if (!run || /[a-z\d]/i.test(source.charAt(offset - 1))) return 0
  const before = run.split(chinesePunctuation, 1)[0]!
  let address = chineseAfterAddress.exec(before)?.[1] ?? before
  if (address === run && !/\P{ASCII}/u.test(source.charAt(offset - 1))) return 0
  const isUnopened = () => address.endsWith(')') && address.split(')').length > address.split('(').length
  while (/[?!.,:;*_~'"\]]$/.test(address) || isUnopened()) address = address.slice(0, -1)
  return address.length
}

/** Reads a bare web address that Chinese text touches. */
export function addressSyntax(source: string): Extension {
  const { tokenize } = stretch('address', (offset) => addressAt(source, offset))
  const construct: Construct = {
    tokenize(effects, ok, nok) {
      // A link's label is no place for another link.
      const isInLabel = () => this.events.some(([, { type, _balanced }]) => type === 'labelLink' && !_balanced)
      return tokenize.call(this, effects, (code) => (isInLabel() ? nok(code) : ok(code)), nok)
    },
    // The parser would otherwise stop at each of these letters within a word.
    previous: (code) => !/[a-z\d]/i.test(String.fromCharCode(code ?? 0)),
  }
  return { text: Object.fromEntries([...'hHwW'].map((letter) => [letter.charCodeAt(0), construct])) }
}

export const addressTree: TreeExtension = {
  exit: {
    address(token) {
      const value = this.sliceSerialize(token)
      const url = /^www/i.test(value) ? `http://${value}` : value
      this.enter({ type: 'link', url, children: [{ type: 'text', value }] }, token)
      this.exit(token)
    },
  },
}
