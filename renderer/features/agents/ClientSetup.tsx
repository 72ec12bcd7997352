import { Copy } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { bridge } from '../../lib/bridge.ts'
import { Button } from '../../ui/Button.tsx'
import { copyText } from '../../ui/clipboard.ts'
import { Select } from '../../ui/fields.tsx'
import { Notice } from '../../ui/Notice.tsx'

const json = (value: object) => JSON.stringify(value, null, 2).replace(/\[\s+"mcp"\s+\]/, '["mcp"]')
const mcpServers = (command: string) => json({ mcpServers: { queuelens: { command, args: ['mcp'] } } })

const CLIENTS = {
  'Claude Desktop': { where: 'Add this to claude_desktop_config.json.', snippet: mcpServers },
  'Claude Code': { where: 'Add this to .mcp.json in your project.', snippet: mcpServers },
  Cursor: { where: 'Add this to .cursor/mcp.json.', snippet: mcpServers },
  'VS Code': {
    where: 'Add this to .vscode/mcp.json.',
    snippet: (command: string) => json({ servers: { queuelens: { type: 'stdio', command, args: ['mcp'] } } }),
  },
}
type ClientName = keyof typeof CLIENTS

export function ClientSetup(): ReactNode {
  const [client, setClient] = useState<ClientName>('Claude Desktop')
  const [cli, setCli] = useState<string | null>()
  useEffect(() => void bridge.request('cli.locate', {}).then(setCli), [])
  const snippet = CLIENTS[client].snippet(cli ?? 'queuelens')

  return (
    <section className="card stack tight">
      <div className="row">
        <h3 className="grow">Set up your client</h3>
        <Select
          aria-label="MCP client"
          choices={Object.keys(CLIENTS) as ClientName[]}
          value={client}
          onChange={setClient}
        />
        <Button icon={Copy} onClick={() => copyText(snippet, 'the snippet')}>
          Copy
        </Button>
      </div>
      <small>{CLIENTS[client].where}</small>
      <pre>{snippet}</pre>
      {cli === null && (
        <Notice tone="warning" title="The queuelens command was not found">
          <p>
            The MCP server is part of the CLI. Download its tarball from the release that this app came from, and run{' '}
            <code>npm install --global --allow-scripts=keytar ./queuelens-*.tgz</code>
          </p>
        </Notice>
      )}
    </section>
  )
}
