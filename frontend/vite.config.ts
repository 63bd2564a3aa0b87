import react from '@vitejs/plugin-react'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  plugins: [react()],
  // The page is embedded in the program, so one large script costs no download.
  build: { target: ['safari15', 'chrome105'], chunkSizeWarningLimit: 1200, license: { fileName: 'licences.json' } },
  // The backend's sentences and the icon lie outside this folder.
  server: { fs: { allow: ['..'] } },
  test: { include: ['src/**/*.test.ts'] },
})
