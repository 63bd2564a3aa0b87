import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly'
import remarkCjkStrikethrough from 'remark-cjk-friendly-gfm-strikethrough/parseOnly'
import remarkGfm from 'remark-gfm'
import type {} from 'remark-parse'
import type { PluggableList, Processor } from 'unified'
import { addressSyntax, addressTree } from './addresses'
import { formulaSyntax, formulaTree } from './formulas'

/** Chinese writes ranges with one tilde: 3~5天. */
const tildes = { singleTilde: false }

/** The plugins that read one message. */
export function grammarFor(message: string): PluggableList {
  // The parser counts its offsets from after a byte order mark.
  const source = message.replace(/^\ufeff/, '')
  function formulasAndAddresses(this: Processor) {
    const { micromarkExtensions, fromMarkdownExtensions } = this.data()
    micromarkExtensions?.push(formulaSyntax(source), addressSyntax(source))
    fromMarkdownExtensions?.push(formulaTree(), addressTree)
  }
  return [[remarkGfm, tildes], remarkCjkFriendly, [remarkCjkStrikethrough, tildes], formulasAndAddresses]
}
