import { Copy, ImageOff } from 'lucide-react'
import { memo, useRef, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { copyText, openLink } from '../shared/backend/system'
import { IconButton } from '../shared/controls/Button'
import { isParsable } from './parsable'
import './markdown.css'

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

function CodeBlock({ children }: { children?: ReactNode }) {
  const { t } = useTranslation()
  const code = useRef<HTMLPreElement>(null)
  return (
    <div className="code-block">
      <pre ref={code}>{children}</pre>
      <IconButton icon={Copy} label={t('viewer.copyCode')} onClick={() => copyText(code.current?.textContent ?? '')} />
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
  input: ({ checked }) => (checked ? '☑' : '☐'),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, heading(level)])),
}
const plugins = [remarkGfm]

/** Draws untrusted Markdown. HTML in it stays text. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  if (!isParsable(text)) return <div className="plain-text selectable">{text}</div>
  return (
    <div className="markdown selectable">
      <ReactMarkdown remarkPlugins={plugins} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  )
})
