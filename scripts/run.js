import { launch } from '../bin/launcher.js'

await launch(new URL('./tasks.ts', import.meta.url))
