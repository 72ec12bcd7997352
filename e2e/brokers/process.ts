import { spawn } from 'node:child_process'
import { once } from 'node:events'
import net from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'

export const LOOPBACK = '127.0.0.1'
/** For a JVM that starts quickly and stays small. */
export const SMALL_JVM = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1']
const START_TIMEOUT_MS = 120_000

export async function listen(server: net.Server, port = 0) {
  await once(server.listen(port, LOOPBACK), 'listening')
  return (server.address() as net.AddressInfo).port
}

export async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => net.createServer())
  const ports = await Promise.all(servers.map((server) => listen(server)))
  await Promise.all(servers.map((server) => once(server.close(), 'close')))
  return ports
}

export async function accepts(port: number) {
  const socket = net.connect(port, LOOPBACK)
  await once(socket, 'connect').finally(() => socket.destroy())
}

/** Starts a server in a process group of its own, and resolves once `ready` stops throwing. */
export async function startProcess(
  command: string,
  args: string[],
  { ready, env = {} }: { ready: () => Promise<unknown>; env?: Record<string, string> },
) {
  const child = spawn(command, args, {
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  await once(child, 'spawn')
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output = (output + chunk).slice(-4000)
    })
  }
  let running = true
  const closed = once(child, 'close').then(() => {
    running = false
    process.off('exit', killNow)
  })
  const signalGroup = (signal: NodeJS.Signals) => {
    try {
      if (running) process.kill(-Number(child.pid), signal)
    } catch {
      // It ended by itself a moment ago.
    }
  }
  const killNow = () => signalGroup('SIGKILL')
  process.on('exit', killNow)
  const stop = async (signal: NodeJS.Signals = 'SIGKILL') => {
    signalGroup(signal)
    await closed
  }

  const deadline = Date.now() + START_TIMEOUT_MS
  for (;;) {
    try {
      await ready()
      return { stop }
    } catch (cause) {
      if (!running || Date.now() > deadline) {
        await stop()
        throw new Error(`${command} did not start:\n${output}`, { cause })
      }
      await sleep(150)
    }
  }
}
