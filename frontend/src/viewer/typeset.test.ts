import katex from 'katex'
import { expect, it } from 'vitest'
import { isBounded, limits } from './typeset'

it.each([
  [String.raw`\left(\frac{a}{b}\right) \leq \delta`, true],
  [String.raw`\begin{pmatrix}a\end{pmatrix} \begin{alignat*}{2}a&b\end{alignat*}`, true],
  [String.raw`\def\a#1{\a{#1#1}}\a x`, false],
  [String.raw`\newcommand{\a}{b}`, false],
  [String.raw`\begin{alignat}{999999999}a\end{alignat}`, false],
  ['x+'.repeat(5000), false],
])('typesets only what takes little work (%#)', (tex, bounded) => expect(isBounded(tex)).toBe(bounded))

it('lets a formula link nothing, load nothing and be no giant', () => {
  const tex = String.raw`\href{https://a.com}{a} \includegraphics{https://a.com/b.png} \rule{900em}{900em}`
  expect(katex.renderToString(tex, { ...limits, output: 'html' })).not.toMatch(/<a |<img|900em/)
})
