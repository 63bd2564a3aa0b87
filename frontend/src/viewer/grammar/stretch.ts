import type { Code, Construct, State, TokenType } from 'micromark-util-types'

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    stretchData: 'stretchData'
  }
}

/** micromark has codes of its own, below -2, for the three line endings. */
const isLineEnding = (code: Code) => code !== null && code < -2

/**
 * A construct that takes as many characters as `lengthAt` gives for an offset in the source, or none for 0. A tokenizer
 * sees one character at a time, and what is a formula or an address depends on what follows.
 */
export function stretch(type: TokenType, lengthAt: (offset: number) => number): Construct {
  return {
    concrete: true,
    tokenize(effects, ok, nok) {
      let end = 0
      const isOver = () => this.now().offset >= end
      const start: State = (code) => {
        const { offset } = this.now()
        end = offset + lengthAt(offset)
        if (isOver()) return nok(code)
        if (this.interrupt) return ok(code)
        effects.enter(type)
        return between(code)
      }
      const between: State = (code) => {
        if (isOver()) {
          effects.exit(type)
          return ok(code)
        }
        if (code === null) return nok(code)
        if (!isLineEnding(code)) {
          effects.enter('stretchData')
          return data(code)
        }
        effects.enter('lineEnding')
        effects.consume(code)
        effects.exit('lineEnding')
        return lineStart
      }
      // A lazy line is outside the list item or the quotation that the stretch began in.
      const lineStart: State = (code) => (this.parser.lazy[this.now().line] ? nok(code) : between(code))
      const data: State = (code) => {
        if (isOver() || code === null || isLineEnding(code)) {
          effects.exit('stretchData')
          return between(code)
        }
        effects.consume(code)
        return data
      }
      return start
    },
  }
}

/** What a sticky pattern matches at an offset. */
export function matchAt(pattern: RegExp, source: string, offset: number) {
  pattern.lastIndex = offset
  return pattern.exec(source)
}
