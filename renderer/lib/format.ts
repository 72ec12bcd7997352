const counts = new Intl.NumberFormat('en-US')
const zoneOffsets = new Intl.DateTimeFormat('en-US', { timeZoneName: 'longOffset' })
const longDates = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long' })
const longUtcDates = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' })

export const localZone = zoneOffsets.resolvedOptions().timeZone

const pad = (value: number, width = 2) => String(value).padStart(width, '0')
const isDate = (at: number) => !Number.isNaN(new Date(at).getTime())

export function formatCount(count: number): string {
  return counts.format(count)
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`
}

export function formatSize(bytes: number | null): string {
  if (bytes === null) return 'no body'
  if (bytes < 1_000) return `${bytes} B`
  if (bytes < 999_950) return `${(bytes / 1e3).toFixed(1)} KB`
  return `${(bytes / 1e6).toFixed(1)} MB`
}

/** `00:07:05.042`, in the local zone. */
export function formatClock(at: number): string {
  const time = new Date(at)
  return `${pad(time.getHours())}:${pad(time.getMinutes())}:${pad(time.getSeconds())}.${pad(time.getMilliseconds(), 3)}`
}

/** `2025-03-10 00:07:05.042`, for a column whose heading states the zone. */
export function formatTime(at: number): string {
  if (!isDate(at)) return String(at)
  const time = new Date(at)
  return `${time.getFullYear()}-${pad(time.getMonth() + 1)}-${pad(time.getDate())} ${formatClock(at)}`
}

/** `10 March 2025, 00:07:05.042 +01:00` */
export function formatLongTime(at: number): string {
  if (!isDate(at)) return String(at)
  const offset = zoneOffsets.format(at).split('GMT')[1] || '+00:00'
  return `${longDates.format(at)}, ${formatClock(at)} ${offset}`
}

/** `9 March 2025, 23:07:05.042 UTC` */
export function formatUtcTime(at: number): string {
  if (!isDate(at)) return String(at)
  return `${longUtcDates.format(at)}, ${new Date(at).toISOString().slice(-13, -1)} UTC`
}

/** `0:07`, or `11:59:07` */
export function formatCountdown(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1_000))
  const minutes = Math.floor(seconds / 60)
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`
  return `${head}:${pad(seconds % 60)}`
}

export function formatDuration(seconds: number): string {
  if (seconds < 120) return `${Math.max(0, Math.round(seconds))} s`
  if (seconds < 7_200) return `${Math.round(seconds / 60)} min`
  if (seconds < 172_800) return `${Math.round(seconds / 3_600)} h`
  return `${Math.round(seconds / 86_400)} days`
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? ''
}
