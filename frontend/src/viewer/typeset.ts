// This module is loaded when the first formula is shown.
import katex, { type KatexOptions } from 'katex'

const LONGEST = 8000
/** A macro of its own can double a formula with each expansion. */
const definesMacro = /\\(?:[gex]?def|(?:future)?let|(?:re)?newcommand|providecommand)(?![a-z])/i
/** An environment's name may be spelled with macros, and alignat makes as many columns as it is told. */
const oddEnvironment = /\\begin(?![a-z])(?!\s*\{(?:(?!align(?:ed)?at)[a-z]+\*?\}|[a-z]+\*?\}\s*\{\d\d?\}))/i

export const limits: KatexOptions = { trust: false, strict: 'ignore', maxSize: 20, maxExpand: 1000 }

export const isBounded = (tex: string) => tex.length <= LONGEST && !definesMacro.test(tex) && !oddEnvironment.test(tex)

/** Draws untrusted TeX in an element, which it leaves empty if it cannot. */
export function typeset(tex: string, element: HTMLElement, displayMode: boolean) {
  try {
    element.replaceChildren()
    if (isBounded(tex)) katex.render(tex, element, { ...limits, displayMode })
  } catch {
    // The formula then shows as it was written.
  }
}
