import { _electron } from '@playwright/test'
import { installedElectron } from '../../bin/runtimes.js'
import { root } from '../../scripts/processes.ts'
import { electronFlags } from '../../scripts/setup/electron.ts'
import { drive } from './driver.ts'

/** The environment of an app that keeps everything in `home` and knows no cloud account. */
export function appEnvironment(home: string, extra: Record<string, string> = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(AWS_|ELECTRON_RUN_AS_NODE)/.test(name))
  return {
    ...Object.fromEntries(inherited),
    QUEUELENS_HOME: home,
    AWS_EC2_METADATA_DISABLED: 'true',
    METADATA_SERVER_DETECTION: 'none',
    ...extra,
  } as Record<string, string>
}

/** Starts the built app at 1280×720, the smallest size that it is designed for, and waits until it is usable. */
export async function launchWindow(home: string, env: Record<string, string> = {}) {
  const app = await _electron.launch({
    executablePath: installedElectron(),
    args: [...electronFlags, root],
    env: appEnvironment(home, env),
  })
  const page = await app.firstWindow()
  page.setDefaultTimeout(20_000)
  const pageErrors: string[] = []
  page.on('pageerror', (error) => pageErrors.push(error.stack ?? error.message))
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1280, 720))
  await page.getByRole('list', { name: 'Connections' }).getByRole('button').first().waitFor()

  return {
    ...drive(page),
    app,
    home,
    pageErrors,
    clipboard: () => app.evaluate(({ clipboard }) => clipboard.readText()),
    /** Native file dialogs cannot be clicked from here, so they are made to answer with this path. */
    answerFileDialogs: (path: string) =>
      app.evaluate(({ dialog }, filePath) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] })
        dialog.showSaveDialog = async () => ({ canceled: false, filePath })
      }, path),
    /** Closes the window as a user would, and waits for the process to end. */
    async closeWindow() {
      const closed = app.waitForEvent('close', { timeout: 60_000 })
      await app.evaluate(({ BrowserWindow }) => void setTimeout(() => BrowserWindow.getAllWindows()[0].close()))
      await closed
    },
  }
}

export type AppWindow = Awaited<ReturnType<typeof launchWindow>>
