import { join } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'

export default defineConfig({
  root: join(import.meta.dirname, 'renderer'),
  plugins: [react()],
  logLevel: 'warn',
  worker: { format: 'es' },
  build: {
    outDir: '../dist/renderer',
    target: 'chrome146',
    // The content security policy allows no data: fonts or scripts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // The bundled libraries and fonts ask that their licences travel with them.
    license: { fileName: 'third-party-licenses.md' },
    // Monaco is one large chunk, loaded only when a message is opened.
    chunkSizeWarningLimit: 5_000,
  },
})
