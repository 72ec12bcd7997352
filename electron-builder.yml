appId: app.queuelens
productName: Queuelens
copyright: Copyright © The Queuelens authors
artifactName: queuelens-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: resources
files:
  - dist
  - LICENSE
  - "!**/node_modules/**/{dist-types,dist-es}"
  - "!**/node_modules/**/*.{map,ts,mts,cts}"
asarUnpack:
  - "**/*.node"
# keytar uses Node-API, so one build serves Node and Electron.
npmRebuild: false
electronLanguages: [en, en-US]
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  enableCookieEncryption: true
  resetAdHocDarwinSignature: true
publish: null
linux:
  # scripts/package.ts packs this folder with the system's tar and dpkg-deb.
  target: dir
  # `queuelens` is the CLI.
  executableName: queuelens-app
  category: Development
mac:
  target: dmg
  category: public.app-category.developer-tools
  hardenedRuntime: true
win:
  target: nsis
