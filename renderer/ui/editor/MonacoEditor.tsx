import { editor, MarkerSeverity, Range } from 'monaco-editor/editor'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import { LineEndings } from './line-endings.ts'
import { createModel, editorOptions } from './monaco.ts'

export interface Marker {
  readonly offset: number
  readonly length: number
  readonly message: string
}

export interface EditorProps {
  readonly label: string
  readonly text: string
  readonly language: 'json' | 'xml' | 'plaintext'
  readonly markers?: readonly Marker[]
  /** Takes the focus when it appears. */
  readonly focused?: boolean
  /** Without it the text cannot be edited. */
  readonly onChange?: (text: string) => void
  readonly onCursor?: (offset: number) => void
}

/** Wrapping one line of this length takes longer than a frame. */
const WRAPPED_CHARACTERS = 100_000

export default function MonacoEditor(props: EditorProps): ReactNode {
  const { label, text, language, markers, focused, onChange, onCursor } = props
  const host = useRef<HTMLDivElement>(null)
  const [view, setView] = useState<editor.IStandaloneCodeEditor>()
  /** The exact text that the model stands for. */
  const shown = useRef<{ text: string; readonly endings: LineEndings }>(undefined)
  /** The clipboard's text, between a paste and the change that it makes. */
  const pasted = useRef<string>(undefined)
  const readOnly = !onChange

  const changed = useEffectEvent((model: editor.ITextModel, { changes }: editor.IModelContentChangedEvent) => {
    if (!shown.current) return
    const { endings } = shown.current
    endings.follow(changes, model.getAlternativeVersionId(), pasted.current)
    pasted.current = undefined
    shown.current.text = endings.join(model.getLinesContent())
    onChange?.(shown.current.text)
  })
  const moved = useEffectEvent((offset: number) => onCursor?.(offset))

  useEffect(() => {
    if (!host.current) return
    const created = editor.create(host.current, { ...editorOptions, model: null, readOnly, ariaLabel: label })
    created.onDidChangeCursorPosition(({ position }) => moved(created.getModel()?.getOffsetAt(position) ?? 0))
    shown.current = undefined
    setView(created)
    return () => {
      created.getModel()?.dispose()
      created.dispose()
    }
  }, [label, readOnly])

  useEffect(() => {
    if (!view) return
    const previous = view.getModel()
    if (previous && text === shown.current?.text) {
      editor.setModelLanguage(previous, language)
      return
    }
    view.setModel(null)
    previous?.dispose()
    view.updateOptions({ wordWrap: text.length > WRAPPED_CHARACTERS ? 'off' : 'on' })
    const model = createModel(text, language)
    shown.current = { text, endings: new LineEndings(text, model.getAlternativeVersionId()) }
    // The editor's own event comes before an undo has set the version back.
    model.onDidChangeContent((event) => changed(model, event))
    view.setModel(model)
  }, [view, text, language])

  useEffect(() => {
    if (focused) view?.focus()
  }, [view, focused])

  // biome-ignore lint/correctness/useExhaustiveDependencies: new text means a new model, which has no markers yet
  useEffect(() => {
    const model = view?.getModel()
    if (!model || !markers) return
    editor.setModelMarkers(
      model,
      'schema',
      markers.map(({ offset, length, message }) => ({
        ...Range.fromPositions(model.getPositionAt(offset), model.getPositionAt(offset + length)),
        message,
        severity: MarkerSeverity.Error,
      })),
    )
  }, [view, text, markers])

  return (
    <div
      ref={host}
      className="editor-host"
      onPasteCapture={({ clipboardData }) => {
        pasted.current = clipboardData.getData('text/plain')
      }}
    />
  )
}
