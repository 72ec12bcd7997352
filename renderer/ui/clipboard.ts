import { bridge } from '../lib/bridge.ts'
import { showToast } from './Toasts.tsx'

export async function copyText(text: string, what: string): Promise<void> {
  await bridge.request('clipboard.write', { text })
  showToast({ tone: 'good', title: `Copied ${what}` })
}
