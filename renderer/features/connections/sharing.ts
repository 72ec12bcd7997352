import { bridge, run } from '../../lib/bridge.ts'
import { plural } from '../../lib/format.ts'
import { orToast, showToast } from '../../ui/Toasts.tsx'
import { reloadConnections } from './store.ts'

export async function importConnections(): Promise<void> {
  const file = await bridge.request('file.choose', { title: 'Import connections or an AsyncAPI document' })
  const imported = file && (await orToast(run('connections.import', { file })))
  if (!imported) return
  const { added, refused, notes } = imported
  showToast({
    tone: refused > 0 ? 'warning' : 'good',
    title: `Imported ${plural(added.length, 'connection')}${refused > 0 ? `; ${refused} left out` : ''}`,
    points: notes,
  })
  await reloadConnections()
}

export async function exportConnections(): Promise<void> {
  const title = 'Export connections'
  const file = await bridge.request('file.chooseTarget', { title, suggestedName: 'queuelens-connections.json' })
  const exported = file && (await orToast(run('connections.export', { file })))
  if (exported) showToast({ tone: 'good', title: `Exported ${plural(exported.count, 'connection')}, without secrets` })
}
