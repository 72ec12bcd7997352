import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { FormAndLog } from '../../ui/FormAndLog.tsx'
import { Checkbox, NumberField, OptionalTextField, TextField } from '../../ui/fields.tsx'
import type { ReadOptions } from '../reading/reader.ts'
import type { Session } from '../workspace/session.ts'
import { RequestLog } from './RequestLog.tsx'

type Options = ReadOptions<'webhook.listen'>

const DEFAULTS: Options = { host: '127.0.0.1', status: 200, unsubscribeOnStop: true }

export function WebhookTab({ session }: { readonly session: Session }): ReactNode {
  const { reader, place } = session
  const options = useStore(session.store, (state) => state.webhook ?? DEFAULTS)
  const change = (changed: Options) => session.store.setState({ webhook: { ...options, ...changed } })
  const url = useStore(reader.log, (log) => (log.command === 'webhook.listen' ? log.listening?.url : undefined))

  function answerWith(status: number | undefined): void {
    change({ status })
    if (url && status && status >= 200 && status < 600) void session.work.run('webhook.control', { ...place, status })
  }

  return (
    <FormAndLog
      start={{ label: 'Start listening', icon: Play, run: () => reader.read('webhook.listen', options) }}
      stop={url !== undefined && { label: 'Stop listening', run: reader.stop }}
      log={<RequestLog session={session} url={url} />}
    >
      <fieldset className="stack" disabled={Boolean(url)}>
        <div className="fields two">
          <TextField label="Listen on" required value={options.host ?? ''} onChange={(host) => change({ host })} />
          <NumberField
            label="Port"
            placeholder="The usual one"
            min={0}
            max={65_535}
            value={options.port}
            onChange={(port) => change({ port })}
          />
        </div>
        <OptionalTextField
          label="Public base URL"
          type="url"
          placeholder="https://tunnel.example.com"
          help="Where the broker can reach this computer, such as a tunnel."
          value={options.publicBaseUrl}
          onChange={(publicBaseUrl) => change({ publicBaseUrl })}
        />
        <Checkbox
          label="Unsubscribe on stop"
          value={options.unsubscribeOnStop ?? false}
          onChange={(unsubscribeOnStop) => change({ unsubscribeOnStop })}
        />
      </fieldset>
      <NumberField
        label="Answer with status"
        required
        min={200}
        max={599}
        help="Try 500 to see the broker's retries. It applies at once."
        value={options.status}
        onChange={answerWith}
      />
    </FormAndLog>
  )
}
