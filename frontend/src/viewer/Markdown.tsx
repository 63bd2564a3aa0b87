import { Copy, ImageOff } from 'lucide-react'
import { memo, useMemo, type ReactElement, type ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import { copyText, openLink } from '../shared/backend/system'
import { IconButton } from '../shared/controls/Button'
import { useTranslation } from '../shared/wording/i18n'
import { linesOf } from './chunks'
import { Formula } from './Formula'
import { grammarFor } from './grammar'
import { Rows } from './Lines'
import { isParsable } from './parsable'
import { PlainText } from './PlainText'
import './markdown.css'

/** A longer code block is one plain text, which is quicker to draw than a row for each line. */
const MOST_ROWS = 2000

/** It has no href, so no kind of click or drag can take the window itself anywhere. */
function Link({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>
  return (
    <span
      role="link"
      tabIndex={0}
      title={href}
      onClick={(event) => {
        event.stopPropagation()
        openLink(href)
      }}
      onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.click()}
    >
      {children}
    </span>
  )
}

/** Loading an image would tell its server that the conversation is being read. */
function UnloadedImage({ src, alt }: { src?: unknown; alt?: string }) {
  const { t } = useTranslation()
  return (
    <Link href={typeof src === 'string' ? src : undefined}>
      <ImageOff /> {alt || t('viewer.image')}
    </Link>
  )
}

/** Its child is the code element, whose class names the language. */
function CodeBlock({ children }: { children?: ReactNode }) {
  const { t } = useTranslation()
  const { className, children: code = '' } = (children as ReactElement<{ className?: string; children?: string }>).props
  const rows = useMemo(() => linesOf(code), [code])
  return (
    <div className="code-block">
      <div className="output">
        {rows.length > MOST_ROWS ? (
          <div className="line">{code}</div>
        ) : (
          <Rows rows={rows} syntax={className?.replace('language-', '')} />
        )}
      </div>
      <IconButton icon={Copy} label={t('viewer.copyCode')} onClick={() => copyText(code)} />
    </div>
  )
}

/** A reply's headings are no part of the window's own outline. */
const heading = (level: number) =>
  function Heading({ children }: { children?: ReactNode }) {
    return <p className={`heading level-${level}`}>{children}</p>
  }

const components: Components = {
  a: Link,
  img: UnloadedImage,
  pre: CodeBlock,
  data: Formula,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, heading(level)])),
}

/** Draws the untrusted Markdown of an entry. HTML in it stays text. */
export const Markdown = memo(function Markdown({ text, entry }: { text: string; entry: number }) {
  if (!isParsable(text)) return <PlainText text={text} entry={entry} part="text" />
  return (
    <div className="markdown selectable" data-part="text">
      <ReactMarkdown remarkPlugins={grammarFor(text)} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  )
})
