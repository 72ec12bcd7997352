import { randomUUID } from 'node:crypto'
import type { JournalEntry } from '../../../shared/commands/history.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Keychain } from '../../platform/keychain.ts'
import type { Store } from '../../platform/store.ts'
import type { Stored } from '../files/record.ts'
import type { Opened } from '../places.ts'
import { currentKey, keyNamed } from './journal-keys.ts'
import { pack, unpack } from './packing.ts'
import { seal, unseal } from './sealing.ts'

export interface StoredEntry extends JournalEntry {
  readonly connectionId: string
  readonly keyId: string
}

export interface JournalWriter {
  /** Returns once the messages are on disk. Throws, with nothing written, when the entry would outgrow the journal. */
  write(messages: readonly Message[]): void
}

const ENTRIES = `SELECT id, at, connection_id AS connectionId, connection, destination, key_id AS keyId, count, bytes,
  restored_at AS restoredAt FROM journal_entries`

/** Encrypted copies of the messages that we delete. */
export class Journal {
  readonly #store: Store
  readonly #keychain: Keychain

  constructor(store: Store, keychain: Keychain) {
    this.#store = store
    this.#keychain = keychain
  }

  /** Why a delete of this size could not be undone; undefined when it could. */
  async obstacle({ connection }: Opened, bytes = 0): Promise<string | undefined> {
    if (!connection.journal) return `the journal is turned off for ${connection.name}`
    if (bytes > LIMITS.journalBytes) return `it is larger than the journal's ${LIMITS.journalBytes / 2 ** 30} GiB`
    return (await this.#keychain.available()) ? undefined : 'there is no keychain to hold the journal’s key'
  }

  async begin({ connection, origin }: Opened): Promise<JournalWriter> {
    const { keyId, key } = await currentKey(this.#store, this.#keychain)
    const entry = randomUUID().slice(0, 8)
    let written = 0
    const write = (messages: readonly Message[]): void => {
      if (messages.length === 0) return
      const sealed = seal(key, pack(origin, messages))
      if (written + sealed.length > LIMITS.journalBytes) {
        throw new Failure(
          'too-large',
          `This delete has filled the journal's ${LIMITS.journalBytes / 2 ** 30} GiB, so the rest could not be undone.`,
          'Run it again, which makes room by dropping the oldest; or go on without the journal with --yes.',
        )
      }
      const save = (): void => {
        this.#store.run(
          `INSERT INTO journal_entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)
           ON CONFLICT DO UPDATE SET count = count + excluded.count, bytes = bytes + excluded.bytes, at = excluded.at`,
          entry,
          Date.now(),
          connection.id,
          connection.name,
          origin.destination,
          keyId,
          messages.length,
          sealed.length,
        )
        this.#store.run('INSERT INTO journal_batches (entry, sealed) VALUES (?, ?)', entry, sealed)
        this.expire()
      }
      this.#store.transaction(save, { durable: true })
      written += sealed.length
    }
    return { write }
  }

  /** Drops what is too old, and then the oldest of what is too much. */
  expire(): void {
    this.#store.run(
      `DELETE FROM journal_entries WHERE at < ? OR id IN (
         SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY at DESC, rowid DESC) AS kept FROM journal_entries) WHERE kept > ?)`,
      Date.now() - LIMITS.journalDays * 24 * 3_600_000,
      LIMITS.journalBytes,
    )
  }

  list(max: number): JournalEntry[] {
    this.expire()
    return this.#store
      .all<StoredEntry>(`${ENTRIES} ORDER BY at DESC, rowid DESC LIMIT ?`, max)
      .map(({ connectionId: _connection, keyId: _key, restoredAt, ...entry }) => ({
        ...entry,
        restoredAt: restoredAt ?? undefined,
      }))
  }

  entry(id: string): StoredEntry {
    this.expire()
    const [entry] = this.#store.all<StoredEntry>(`${ENTRIES} WHERE id = ?`, id)
    if (entry) return entry
    throw new Failure(
      'not-found',
      `The journal has no entry ${id}.`,
      `List it; entries are kept for ${LIMITS.journalDays} days.`,
    )
  }

  async *messages({ id, keyId }: StoredEntry): AsyncGenerator<Stored[]> {
    const key = await keyNamed(this.#keychain, keyId)
    if (!key)
      throw new Failure('storage', 'The journal’s key is not in the keychain.', 'Unlock the keychain and try again.')
    // One batch at a time, since an entry can be as large as the journal.
    const batches = this.#store.all<{ id: number }>('SELECT id FROM journal_batches WHERE entry = ? ORDER BY id', id)
    for (const batch of batches) {
      const rows = this.#store.all<{ sealed: Uint8Array }>('SELECT sealed FROM journal_batches WHERE id = ?', batch.id)
      for (const { sealed } of rows) yield unpack(unseal(key, sealed))
    }
  }

  markRestored(id: string): void {
    this.#store.run('UPDATE journal_entries SET restored_at = ? WHERE id = ?', Date.now(), id)
  }

  clear(): void {
    this.#store.run('DELETE FROM journal_entries')
    this.#store.compact()
  }
}
