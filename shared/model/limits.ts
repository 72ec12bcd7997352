const MIB = 1024 * 1024

export const LIMITS = {
  heldMessages: 2_000,
  /** A scan holds what it passes over, so it has to end somewhere. */
  scannedMessages: 50_000,
  scannedBytes: 1024 * MIB,
  holdSeconds: 120,
  liftMinutes: 15,
  bodyBytes: 128 * MIB,
  decodedBytes: 64 * MIB,
  layers: 8,
  jsonDepth: 500,
  /** Longer text is shortened for display; saving and resending use the whole body. */
  shownCharacters: 1 * MIB,
  filterCharacters: 100_000,
  filterDepth: 64,
  captureBytes: 16 * 1024 * MIB,
  /** A JSON document is parsed whole; NDJSON and CSV are streamed. */
  importDocumentBytes: 256 * MIB,
  journalDays: 7,
  journalBytes: 1024 * MIB,
  auditEntries: 100_000,
  agentMessages: 50,
  agentMessageCharacters: 16_000,
  agentResultCharacters: 100_000,
} as const
