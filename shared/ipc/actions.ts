export interface WindowAction {
  readonly label: string
  readonly menu: 'File' | 'Destination' | 'Message' | 'View'
  /** In Electron's accelerator syntax. */
  readonly shortcut?: string
  readonly startsGroup?: boolean
}

/** One table for the native menus, the command palette and the keyboard. */
const table = {
  newConnection: { menu: 'File', label: 'New connection…', shortcut: 'CmdOrCtrl+N' },
  editConnection: { menu: 'File', label: 'Edit connection…' },
  testConnection: { menu: 'File', label: 'Test connection…' },
  agentAccess: { menu: 'File', label: 'Agent access (MCP)…' },
  importConnections: { menu: 'File', label: 'Import connections or AsyncAPI…', startsGroup: true },
  exportConnections: { menu: 'File', label: 'Export connections…' },

  findDestination: { menu: 'Destination', label: 'Find or open by name', shortcut: 'CmdOrCtrl+O' },
  peek: { menu: 'Destination', label: 'Peek', shortcut: 'CmdOrCtrl+P', startsGroup: true },
  receive: { menu: 'Destination', label: 'Receive', shortcut: 'CmdOrCtrl+Shift+R' },
  tail: { menu: 'Destination', label: 'Tail', shortcut: 'CmdOrCtrl+T' },
  stop: { menu: 'Destination', label: 'Stop reading', shortcut: 'CmdOrCtrl+.' },
  send: { menu: 'Destination', label: 'Send a message…', shortcut: 'CmdOrCtrl+Shift+N', startsGroup: true },
  moveAll: { menu: 'Destination', label: 'Move messages…' },
  copyAll: { menu: 'Destination', label: 'Copy messages…' },
  redriveAll: { menu: 'Destination', label: 'Redrive dead letters…' },
  importFile: { menu: 'Destination', label: 'Import from a file…', startsGroup: true },
  exportAll: { menu: 'Destination', label: 'Export to a file…' },
  schema: { menu: 'Destination', label: 'Schema and decoder…' },
  purge: { menu: 'Destination', label: 'Purge…', startsGroup: true },

  acknowledge: { menu: 'Message', label: 'Acknowledge', shortcut: 'CmdOrCtrl+Enter' },
  release: { menu: 'Message', label: 'Release', shortcut: 'CmdOrCtrl+L' },
  extend: { menu: 'Message', label: 'Extend' },
  deadLetter: { menu: 'Message', label: 'Dead-letter' },
  replay: { menu: 'Message', label: 'Replay…', shortcut: 'CmdOrCtrl+E', startsGroup: true },
  redrive: { menu: 'Message', label: 'Redrive…' },
  move: { menu: 'Message', label: 'Move…' },
  copyInput: { menu: 'Message', label: 'Copy as JSON', shortcut: 'CmdOrCtrl+Shift+C', startsGroup: true },
  compare: { menu: 'Message', label: 'Compare two messages…', shortcut: 'CmdOrCtrl+D' },
  exportRows: { menu: 'Message', label: 'Export…' },
  collect: { menu: 'Message', label: 'Save as a collection…' },
  delete: { menu: 'Message', label: 'Delete', startsGroup: true },

  palette: { menu: 'View', label: 'Command palette', shortcut: 'CmdOrCtrl+K' },
  filter: { menu: 'View', label: 'Filter messages', shortcut: 'CmdOrCtrl+F' },
  showMessages: { menu: 'View', label: 'Messages', shortcut: 'CmdOrCtrl+1', startsGroup: true },
  showDetails: { menu: 'View', label: 'Details', shortcut: 'CmdOrCtrl+2' },
  showDiagnosis: { menu: 'View', label: 'Diagnose', shortcut: 'CmdOrCtrl+3' },
  showWatch: { menu: 'View', label: 'Watch', shortcut: 'CmdOrCtrl+4' },
  showWebhook: { menu: 'View', label: 'Webhook', shortcut: 'CmdOrCtrl+5' },
  follow: { menu: 'View', label: 'Follow an id…', shortcut: 'CmdOrCtrl+G', startsGroup: true },
  collections: { menu: 'View', label: 'Collections…' },
  watches: { menu: 'View', label: 'Saved watches…' },
  history: { menu: 'View', label: 'Deleted messages and audit list…', shortcut: 'CmdOrCtrl+Shift+H' },
  privacy: { menu: 'View', label: 'Hide or show message content', shortcut: 'CmdOrCtrl+Shift+M', startsGroup: true },
} satisfies Record<string, WindowAction>

export type ActionId = keyof typeof table
export const actions: Readonly<Record<ActionId, WindowAction>> = table
export const actionIds = Object.keys(table) as readonly ActionId[]
