import { editor } from 'monaco-editor/editor'
import { type ReactNode, useEffect, useRef } from 'react'
import { createModel, editorOptions } from './monaco.ts'

export interface DiffProps {
  readonly label: string
  readonly before: string
  readonly after: string
}

export default function MonacoDiff({ label, before, after }: DiffProps): ReactNode {
  const host = useRef<HTMLDivElement>(null)

  useEffect(() => {
    if (!host.current) return
    const view = editor.createDiffEditor(host.current, {
      ...editorOptions,
      readOnly: true,
      glyphMargin: false,
      lineDecorationsWidth: 18,
      ignoreTrimWhitespace: false,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      renderMarginRevertIcon: false,
      useInlineViewWhenSpaceIsLimited: false,
    })
    const models = { original: createModel(before, 'json'), modified: createModel(after, 'json') }
    const comparison = view.createViewModel(models)
    view.setModel(comparison)
    view.getOriginalEditor().updateOptions({ ariaLabel: `${label}, before` })
    view.getModifiedEditor().updateOptions({ ariaLabel: `${label}, after` })
    return () => {
      view.setModel(null)
      // This cancels a diff that is still being computed.
      comparison.dispose()
      view.dispose()
      models.original.dispose()
      models.modified.dispose()
    }
  }, [label, before, after])

  return <div ref={host} className="editor-host" />
}
