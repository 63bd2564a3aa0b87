import react from '@vitejs/plugin-react'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  plugins: [react()],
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
  test: { include: ['src/**/*.test.ts'] },
})
