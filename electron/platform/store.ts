import { closeSync, mkdirSync, openSync } from 'node:fs'
import { join } from 'node:path'
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'
import { errorText, Failure } from '../../shared/model/errors.ts'

/** Entry N takes the store from version N to N + 1. Released entries never change. */
const MIGRATIONS: readonly string[] = [
  `CREATE TABLE documents (kind TEXT, name TEXT, json TEXT NOT NULL, PRIMARY KEY (kind, name)) WITHOUT ROWID;
   CREATE TABLE audit (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
   CREATE TABLE journal_entries (
     id TEXT PRIMARY KEY, at INTEGER NOT NULL, connection_id TEXT NOT NULL, connection TEXT NOT NULL,
     destination TEXT NOT NULL, key_id TEXT NOT NULL, count INTEGER NOT NULL, bytes INTEGER NOT NULL, restored_at INTEGER);
   CREATE TABLE journal_batches (
     id INTEGER PRIMARY KEY, entry TEXT NOT NULL REFERENCES journal_entries ON DELETE CASCADE, sealed BLOB NOT NULL);
   CREATE INDEX journal_batches_by_entry ON journal_batches (entry);
   CREATE TABLE marks (
     kind TEXT, place TEXT, message TEXT, count INTEGER NOT NULL, at INTEGER NOT NULL,
     PRIMARY KEY (kind, place, message)) WITHOUT ROWID;
   CREATE INDEX marks_by_age ON marks (at);`,
]

/** Small named JSON values of one kind. */
export interface Documents<T> {
  get(name: string): T | undefined
  all(): [name: string, value: T][]
  set(name: string, value: T): void
  delete(name: string): void
}

/** The one SQLite file that window, CLI and MCP share. It is opened on first use. */
export class Store {
  readonly #home: string
  readonly #statements = new Map<string, StatementSync>()
  #database: DatabaseSync | undefined

  constructor(home: string) {
    this.#home = home
  }

  run(sql: string, ...values: SQLInputValue[]): void {
    this.#guarded(() => this.#prepare(sql).run(...values))
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#guarded(() => this.#prepare(sql).all(...values) as Row[])
  }

  /** With `durable`, it has reached the disk on return; without, it survives a crash but not a power cut. */
  transaction<T>(work: () => T, { durable = false } = {}): T {
    return this.#guarded(() => {
      const database = this.#open()
      database.exec(`PRAGMA synchronous = ${durable ? 'FULL' : 'NORMAL'}`)
      return inTransaction(database, work)
    })
  }

  /** Overwrites what was deleted, and gives its space back. */
  compact(): void {
    this.#guarded(() => this.#open().exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)'))
  }

  documents<T>(kind: string): Documents<T> {
    const read = (condition: string, ...values: string[]): [string, T][] =>
      this.all<{ name: string; json: string }>(
        `SELECT name, json FROM documents WHERE kind = ? ${condition}`,
        kind,
        ...values,
      ).map(({ name, json }) => [name, JSON.parse(json)])
    return {
      get: (name) => read('AND name = ?', name)[0]?.[1],
      all: () => read('ORDER BY name'),
      set: (name, value) => this.run('REPLACE INTO documents VALUES (?, ?, ?)', kind, name, JSON.stringify(value)),
      delete: (name) => this.run('DELETE FROM documents WHERE kind = ? AND name = ?', kind, name),
    }
  }

  close(): void {
    this.#statements.clear()
    this.#database?.close()
    this.#database = undefined
  }

  #prepare(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#open().prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  #open(): DatabaseSync {
    if (this.#database) return this.#database
    mkdirSync(this.#home, { recursive: true, mode: 0o700 })
    closeSync(openSync(this.#path, 'a', 0o600))
    const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(this.#path, { timeout: 15_000 })
    try {
      // Large pages keep the journal's batches cheap to write.
      database.exec('PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
      this.#migrate(database)
    } catch (error) {
      database.close()
      throw error
    }
    this.#database = database
    return database
  }

  #migrate(database: DatabaseSync): void {
    const version = (): number => Number(database.prepare('PRAGMA user_version').get()?.user_version)
    if (version() > MIGRATIONS.length) {
      throw new Failure('storage', `${this.#path} was written by a newer Queuelens.`, 'Upgrade this installation.')
    }
    if (version() === MIGRATIONS.length) return
    inTransaction(database, () => {
      // Read again under the lock: another process may have migrated meanwhile.
      for (const migration of MIGRATIONS.slice(version())) database.exec(migration)
      database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`)
    })
  }

  get #path(): string {
    return join(this.#home, 'store.sqlite')
  }

  #guarded<T>(work: () => T): T {
    try {
      return work()
    } catch (error) {
      if (error instanceof Failure) throw error
      throw new Failure(
        'storage',
        `${this.#path} cannot be used: ${errorText(error)}`,
        'Check the free space and permissions there, or set QUEUELENS_HOME to another folder.',
      )
    }
  }
}

function inTransaction<T>(database: DatabaseSync, work: () => T): T {
  database.exec('BEGIN IMMEDIATE')
  try {
    const result = work()
    database.exec('COMMIT')
    return result
  } catch (error) {
    if (database.isTransaction) database.exec('ROLLBACK')
    throw error
  }
}
