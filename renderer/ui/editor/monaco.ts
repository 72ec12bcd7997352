import { editor, languages } from 'monaco-editor/editor'
import EditorWorker from 'monaco-editor/editor/editor.worker?worker'
// Only these features are bundled. Links are left out, so nothing in a message can be followed.
import 'monaco-editor/features/bracketMatching/register'
import 'monaco-editor/features/clipboard/register'
import 'monaco-editor/features/codeEditor/register'
import 'monaco-editor/features/codicon/register'
import 'monaco-editor/features/diffEditor/register'
import 'monaco-editor/features/find/register'
import 'monaco-editor/features/folding/register'
import 'monaco-editor/features/hover/register'
import 'monaco-editor/features/wordOperations/register'
import 'monaco-editor/languages/definitions/xml/register'

self.MonacoEnvironment = { getWorker: () => new EditorWorker() }

// Colouring only: Monaco's JSON service would add a worker, and judge bodies by rules of its own.
languages.register({ id: 'json' })
languages.setLanguageConfiguration('json', {
  brackets: [
    ['{', '}'],
    ['[', ']'],
  ],
})
languages.setMonarchTokensProvider('json', {
  tokenizer: {
    root: [
      [/"(?:[^"\\]|\\.)*"(?=\s*:)/, 'key'],
      [/"(?:[^"\\]|\\.)*"?/, 'string'],
      [/-?\d[\d.eE+-]*/, 'number'],
      [/true|false|null/, 'keyword'],
    ],
  },
})

function defineTheme(name: string, base: editor.BuiltinTheme, colours: Record<string, string>): void {
  const { background = '', lineNumber = '', guide = '', ...tokens } = colours
  editor.defineTheme(name, {
    base,
    inherit: true,
    rules: Object.entries(tokens).map(([token, foreground]) => ({ token, foreground })),
    colors: {
      'editor.background': background,
      'editorLineNumber.foreground': lineNumber,
      'editorIndentGuide.background1': guide,
      'editorIndentGuide.activeBackground1': '#8b93a366',
      'scrollbarSlider.background': '#8b93a344',
      'diffEditor.removedLineBackground': '#e0392d14',
      'diffEditor.removedTextBackground': '#e0392d40',
      'diffEditor.insertedLineBackground': '#22a07a14',
      'diffEditor.insertedTextBackground': '#22a07a48',
    },
  })
}

defineTheme('light', 'vs', {
  background: '#ffffff',
  lineNumber: '#6b7280',
  guide: '#eceef2',
  key: '#3730a3',
  string: '#0f6b46',
  number: '#a3420a',
  keyword: '#9d1a7a',
})
defineTheme('dark', 'vs-dark', {
  background: '#16181d',
  lineNumber: '#8b93a3',
  guide: '#262a33',
  key: '#a9b4ff',
  string: '#7fd6a8',
  number: '#f5b57a',
  keyword: '#f0a0d8',
})

const darkMode = matchMedia('(prefers-color-scheme: dark)')
const followSystem = () => editor.setTheme(darkMode.matches ? 'dark' : 'light')
darkMode.addEventListener('change', followSystem)
followSystem()

// Monaco measures characters once, perhaps before the bundled font has arrived.
void document.fonts.load('12px "JetBrains Mono Variable"').then(() => editor.remeasureFonts())

export const editorOptions = {
  automaticLayout: true,
  fontFamily: '"JetBrains Mono Variable", monospace',
  fontSize: 12,
  lineHeight: 19,
  padding: { top: 8, bottom: 8 },
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 4,
  minimap: { enabled: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  renderLineHighlight: 'none',
  renderValidationDecorations: 'on',
  scrollBeyondLastLine: false,
  scrollbar: {
    verticalScrollbarSize: 8,
    horizontalScrollbarSize: 10,
    alwaysConsumeMouseWheel: false,
    useShadows: false,
  },
  wordWrap: 'on',
  wrappingIndent: 'indent',
  fixedOverflowWidgets: true,
  editContext: false,
  tabFocusMode: true,
  // What is typed is what is sent.
  autoIndent: 'none',
  autoClosingBrackets: 'never',
  autoClosingQuotes: 'never',
  autoSurround: 'never',
} satisfies editor.IEditorOptions

export function createModel(text: string, language: string): editor.ITextModel {
  const model = editor.createModel(text, language)
  // With no ending to go by, Enter would otherwise type CRLF on Windows alone.
  if (!text.includes('\r')) model.setEOL(editor.EndOfLineSequence.LF)
  model.updateOptions({
    trimAutoWhitespace: false,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  })
  return model
}
