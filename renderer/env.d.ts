/// <reference types="vite/client" />

interface Window {
  readonly queuelens: import('../shared/ipc/channels.ts').Bridge
}
