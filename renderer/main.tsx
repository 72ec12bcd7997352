import '@fontsource-variable/inter'
import '@fontsource-variable/jetbrains-mono'
import './styles/base.css'
import './styles/controls.css'
import './styles/surfaces.css'
import { createRoot } from 'react-dom/client'
import { trackConnections } from './features/connections/store.ts'
import { App } from './features/shell/App.tsx'
import { connectActions } from './lib/actions.ts'
import { ignoreRepeatedPresses } from './lib/single-press.ts'

trackConnections()
connectActions()
ignoreRepeatedPresses()
createRoot(document.getElementById('root') as HTMLElement).render(<App />)
