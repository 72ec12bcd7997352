import { binOf, mustRun } from './processes.ts'

// The guides' tests take the pictures in docs/images when they see this variable.
mustRun(process.execPath, [binOf('@playwright/test', 'playwright'), 'test', '--project=window', 'journeys'], {
  env: { ...process.env, QUEUELENS_SCREENSHOTS: '1' },
})
