interface Window {
  readonly queuelens: import('../shared/ipc/channels.ts').Bridge
}
