import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import ReactMarkdown from 'react-markdown'
import { expect, it } from 'vitest'
import { grammarFor } from '.'

/** Gives HTML, with a formula's TeX in «», doubled for a block, and a link's address in ‹›. */
const drawn = (text: string) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: grammarFor(text) }, text))
    .replace(/<data value="([^"]*)" class="is-block">[^<]*<\/data>/g, '««$1»»')
    .replace(/<data value="([^"]*)"[^>]*>[^<]*<\/data>/g, '«$1»')
    .replace(/<a href="([^"]*)">[^<]*<\/a>/g, (_, address: string) => `‹${decodeURI(address)}›`)
    .replace(/<\/?p>/g, '')

it.each([
  ['**注意：**不要', '<strong>注意：</strong>不要'],
  ['这是**“重点”**内容，*（斜体）*也是', '这是<strong>“重点”</strong>内容，<em>（斜体）</em>也是'],
  ['~~旧的。~~新的', '<del>旧的。</del>新的'],
  ['见https://a.com/x，然后**重启**。', '见‹https://a.com/x›，然后<strong>重启</strong>。'],
  ['打开**https://a.com**，或（www.b.com/c）。', '打开<strong>‹https://a.com›</strong>，或（‹http://www.b.com/c›）。'],
  [
    '访问http://localhost:3000查看，https://a.com/docs了解',
    '访问‹http://localhost:3000›查看，‹https://a.com/docs›了解',
  ],
  ['https://a.org/wiki/中文A版。(https://b.org/x)的', '‹https://a.org/wiki/中文A版›。(‹https://b.org/x›)的'],
  ['[https://a.com，文档](https://b.com) https://c.com/__x__/y.', '‹https://b.com› ‹https://c.com/__x__/y›.'],
  ['设$x_1*y_2*z$为 \\(a\\\\b\\)，$ a + b $ 和 $2^n$', '设«x_1*y_2*z»为 «a\\\\b»，« a + b » 和 «2^n»'],
  ['\ufeffSo $$a$$ and \\[x^2\\], $\\text{面积}$', 'So «a» and ««x^2»», «\\text{面积}»'],
  ['$$E=mc^2$$ ', '««E=mc^2»»'],
  ['Then\r\n$$\r\na\r\n=\r\n- b\r\n$$\r\nso', 'Then\n««\r\na\r\n=\r\n- b\r\n»»\nso'],
  ['$$\\begin{a}\nx \\\\[2pt]\n\n+ y\\end{a}$$', '««\\begin{a}\nx \\\\[2pt]\n\n+ y\\end{a}»»'],
  ['> \\[\n> a\n> \\]', '<blockquote>\n««\na\n»»\n</blockquote>'],
  ['1. a\n   \\[\n   b\n   \\]\n2. c', '<ol>\n<li>a\n««\nb\n»»\n</li>\n<li>c</li>\n</ol>'],
  ['```math\na\n```', '««a»»'],
  ['\\[1\\] Knuth, \\$a$ `$b$`', '[1] Knuth, $a$ <code>$b$</code>'],
  ['$5 for **this** and $10', '$5 for <strong>this</strong> and $10'],
  ['- $$\na\n\n$$', '<ul>\n<li>$$\na</li>\n</ul>\n$$'],
])('draws %j', (text, html) => expect(drawn(text)).toBe(html))

it.each([
  '需要3~5天…10~14天',
  '$5 and $10, or $5-$10',
  '原价$5，现价$3',
  'It is 5$ or 10$, 5 $ or 10 $',
  'Set $HOME/$USER and $PATH:$GOBIN',
  '${A}${B} $(pwd)/$(date) $env:A;$_',
  'Test $? and$# or $$ and $$ too',
  '$$\nnever closed',
])('leaves %j as text', (text) => expect(drawn(text)).toBe(text))

it('finds formulas in a table, and typesets only so many', () => {
  expect(drawn('| $a$ | $b |\n|-|-|\n| c$ | d |')).toMatch(/<th>«a»<\/th><th>\$b<\/th>.*<td>c\$<\/td>/)
  expect(drawn('$a$ '.repeat(600)).match(/«a»/g)).toHaveLength(500)
})
