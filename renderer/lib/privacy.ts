import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export const HIDDEN = '••••••••'

/** Remembered, so that a restart in the middle of a screen share shows nothing either. */
const usePrivacy = create(persist(() => ({ hidden: false }), { name: 'privacy' }))

export const useContentHidden = (): boolean => usePrivacy((state) => state.hidden)

export function togglePrivacy(): void {
  usePrivacy.setState(({ hidden }) => ({ hidden: !hidden }))
}
