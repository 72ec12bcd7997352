import { defineConfig } from 'vitest/config'

const env = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' }

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', env, include: ['{shared,electron,renderer}/**/*.test.ts'], testTimeout: 30_000 } },
      { test: { name: 'brokers', env, include: ['e2e/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 600_000 } },
    ],
    maxWorkers: 2,
  },
})
