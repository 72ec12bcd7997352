import { EyeOff } from 'lucide-react'
import { lazy, type ReactNode, Suspense } from 'react'
import type { BodyView } from '../../../shared/model/capture.ts'
import { togglePrivacy, useContentHidden } from '../../lib/privacy.ts'
import { Button } from '../Button.tsx'
import { Empty } from '../Empty.tsx'
import { Loading } from '../Loading.tsx'
import type { DiffProps } from './MonacoDiff.tsx'
import type { EditorProps } from './MonacoEditor.tsx'

export const loadEditor = (): Promise<{ default: (props: EditorProps) => ReactNode }> => import('./MonacoEditor.tsx')
const MonacoEditor = lazy(loadEditor)
const MonacoDiff = lazy(() => import('./MonacoDiff.tsx'))

export function languageOf({ kind }: BodyView): EditorProps['language'] {
  return kind === 'json' || kind === 'xml' ? kind : 'plaintext'
}

export function Editor(props: EditorProps): ReactNode {
  return (
    <Frame label={props.label}>
      {/* Monaco is set up once for each label. */}
      <MonacoEditor key={props.label} {...props} />
    </Frame>
  )
}

export function Diff(props: DiffProps): ReactNode {
  return (
    <Frame label={props.label}>
      <MonacoDiff {...props} />
    </Frame>
  )
}

function Frame({ label, children }: { readonly label: string; readonly children: ReactNode }): ReactNode {
  const hidden = useContentHidden()
  return (
    <figure className="editor" aria-label={label}>
      {hidden ? (
        <Empty icon={EyeOff} title="Content is hidden" action={<Button onClick={togglePrivacy}>Show content</Button>}>
          The privacy switch is on.
        </Empty>
      ) : (
        <Suspense fallback={<Loading>Opening the editor…</Loading>}>{children}</Suspense>
      )}
    </figure>
  )
}
