import { useQuery } from '@tanstack/react-query'
import { useLayoutEffect, useRef, type ComponentProps } from 'react'

/** KaTeX's style sheet stays out of the page's own, which every start of the window reads. */
async function load() {
  const [{ typeset }, sheet] = await Promise.all([import('./typeset'), import('katex/dist/katex.min.css?url')])
  const link = Object.assign(document.createElement('link'), { rel: 'stylesheet', href: sheet.default })
  await new Promise((resolve, reject) =>
    document.head.append(Object.assign(link, { onload: resolve, onerror: reject })),
  )
  return { typeset }
}

/** `value` is the TeX. The children are what was written, which shows unless it is typeset. */
export function Formula({ value, className = '', children }: ComponentProps<'data'>) {
  const typeset = useQuery({ queryKey: ['typeset'], queryFn: load, gcTime: Infinity }).data?.typeset
  const target = useRef<HTMLSpanElement>(null)
  useLayoutEffect(() => {
    if (target.current && value) typeset?.(String(value), target.current, className === 'is-block')
  }, [typeset, value, className])
  return (
    <span className={`formula ${className}`}>
      <span ref={target} className="typeset" />
      <span className="written">{children}</span>
    </span>
  )
}
