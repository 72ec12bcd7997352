#!/usr/bin/env node
import { existsSync } from 'node:fs'
import { launch } from './launcher.js'

const cli = new URL('../dist/cli.js', import.meta.url)

if (existsSync(cli)) {
  await launch(cli)
} else {
  console.error('Queuelens has not been built yet. Run `npm run build` in its folder.')
  process.exitCode = 1
}
