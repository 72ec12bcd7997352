import { writeFile } from 'node:fs/promises'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { tempFolder } from '../support/temp-folder.ts'
import { installFromConda, run } from './install.ts'
import { accepts, freePorts, LOOPBACK, startProcess } from './process.ts'

const USER = 'tester'
const PASSWORD = 't3st#a@b:c/d%41?'

/** A real Mosquitto. Without a login every topic is open; its one user may use only those under `allowed/`. */
export async function startMosquitto() {
  const home = await installFromConda('mosquitto', ['mosquitto=2.0'])
  const folder = tempFolder('mosquitto')
  const file = (name: string) => join(folder.path, name)
  const [port] = await freePorts(1)
  await run(join(home, 'bin/mosquitto_passwd'), ['-c', '-b', file('passwords'), USER, PASSWORD])
  await writeFile(file('acl'), `topic readwrite #\ntopic read $SYS/#\nuser ${USER}\ntopic readwrite allowed/#\n`)
  const config = [
    `user ${userInfo().username}`,
    // Mosquitto otherwise drops, without a word, what a subscriber is more than 1,000 messages behind on.
    'max_queued_messages 10000000',
    'set_tcp_nodelay true',
    `listener ${port} ${LOOPBACK}`,
    'allow_anonymous true',
    `password_file ${file('passwords')}`,
    `acl_file ${file('acl')}`,
  ]
  await writeFile(file('mosquitto.conf'), `${config.join('\n')}\n`)
  const server = await startProcess(join(home, 'sbin/mosquitto'), ['-c', file('mosquitto.conf')], {
    ready: () => accepts(port),
  })
  return {
    port,
    url: `mqtt://${LOOPBACK}:${port}`,
    username: USER,
    password: PASSWORD,
    async stop() {
      await server.stop()
      folder.remove()
    },
  }
}
