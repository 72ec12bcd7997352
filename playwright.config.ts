import { defineConfig } from '@playwright/test'

export default defineConfig({
  // One display has one keyboard focus.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    { name: 'window', testDir: 'e2e/app', testMatch: '*.spec.ts' },
    { name: 'packages', testDir: 'e2e/package', testMatch: '*.spec.ts', timeout: 900_000 },
  ],
})
