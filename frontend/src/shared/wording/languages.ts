export const languages = ['en', 'zh-CN'] as const
export type Language = (typeof languages)[number]

export interface Sentences {
  [key: string]: string | Sentences
}

type Files = Record<string, Sentences>

/** The page's keys start with their file's name. The backend's codes share one flat table. */
export function gather(pageFiles: Files, reasonFiles: Files): { page: Sentences; reasons: Record<string, string> } {
  const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1, -'.json'.length)
  return {
    page: Object.fromEntries(Object.entries(pageFiles).map(([path, sentences]) => [nameOf(path), sentences])),
    reasons: Object.assign({}, ...Object.values(reasonFiles)),
  }
}
