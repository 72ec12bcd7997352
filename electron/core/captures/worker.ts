import { type MessagePort, parentPort } from 'node:worker_threads'
import { toProblem } from '../../../shared/model/errors.ts'
import { CaptureOperations } from './operations.ts'
import type { WorkerReply, WorkerRequest } from './worker-link.ts'

const port = parentPort as MessagePort
const reply = (message: WorkerReply): void => port.postMessage(message)
const operations = new CaptureOperations((status) => reply({ status }))

port.on('message', async ({ id, method, args }: WorkerRequest) => {
  try {
    reply({ id, result: { ok: true, value: await Reflect.apply(operations[method], operations, args) } })
  } catch (error) {
    reply({ id, result: { ok: false, error: toProblem(error) } })
  }
})
