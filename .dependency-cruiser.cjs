const tests = '\\.test\\.tsx?$'

/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: [
    {
      name: 'shared-runs-anywhere',
      from: { path: '^shared/' },
      to: { pathNot: ['^shared/', '^node_modules/zod/'] },
    },
    {
      name: 'renderer-imports-only-shared',
      from: { path: '^renderer/' },
      to: { pathNot: ['^(renderer|shared|node_modules)/'] },
    },
    {
      name: 'primitives-know-no-feature',
      from: { path: '^renderer/ui/' },
      to: { path: '^renderer/features/' },
    },
    {
      name: 'node-side-imports-no-renderer',
      from: { path: '^electron/' },
      to: { path: '^renderer/' },
    },
    {
      name: 'only-the-shell-imports-electron',
      from: { pathNot: '^electron/(main|preload)/' },
      to: { path: ['^node_modules/electron/', '^electron/(main|preload)/'] },
    },
    {
      name: 'core-imports-no-provider',
      from: { path: '^electron/(core|platform|cli|mcp|main)/' },
      to: { path: '^electron/providers/[^/]+/' },
    },
    {
      name: 'provider-imports-only-the-contract-and-common',
      from: { path: '^electron/providers/([^/]+)/' },
      to: { path: '^electron/', pathNot: '^electron/(support/|providers/($1/|common/|contract\\.ts))' },
    },
    {
      name: 'support-knows-nothing-of-the-product',
      from: { path: '^electron/support/' },
      to: { path: '^(electron|shared)/', pathNot: '^electron/support/' },
    },
    {
      name: 'providers-load-lazily',
      from: { path: '^electron/providers/index\\.ts' },
      to: { path: '^electron/providers/[^/]+/', dynamic: false, dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'no-cycles',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } },
    },
  ].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: tests },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
}
