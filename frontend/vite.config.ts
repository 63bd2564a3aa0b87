import react from '@vitejs/plugin-react'
import { defineConfig, type Plugin } from 'vitest/config'

/** KaTeX names each font in three formats, all of which would be embedded. Every web view reads the first. */
const onlyWoff2: Plugin = {
  name: 'only-woff2',
  enforce: 'pre',
  transform: (code, id) =>
    id.includes('katex.min.css') ? code.replace(/,url\([^)]+\) format\("(woff|truetype)"\)/g, '') : null,
}

/** The first script is small, and asks the backend at once. The rest of the first screen is fetched beside it. */
const preloadStart: Plugin = {
  name: 'preload-start',
  transformIndexHtml: (_html, { bundle = {} }) =>
    Object.values(bundle)
      .filter((file) => file.type === 'chunk' && file.name === 'start')
      .map(({ fileName }) => ({
        tag: 'link',
        attrs: { rel: 'modulepreload', crossorigin: true, href: `/${fileName}` },
        injectTo: 'head',
      })),
}

export default defineConfig({
  plugins: [react(), onlyWoff2, preloadStart],
  build: {
    target: ['safari15', 'chrome105'],
    // The page is embedded in the program, so a large script costs no download.
    chunkSizeWarningLimit: 1200,
    // No script has to wait for a style sheet of its own.
    cssCodeSplit: false,
    license: { fileName: 'licences.json' },
  },
  // Sentences parse faster as JSON than as script.
  json: { stringify: true, namedExports: false },
  // The backend's sentences and the icon lie outside this folder.
  server: { fs: { allow: ['..'] } },
  test: { include: ['src/**/*.test.ts'], pool: 'threads' },
})
