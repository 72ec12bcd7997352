import { Cron } from 'croner'
import { errorText, Failure } from '../../../shared/model/errors.ts'

const HINT = 'Write six fields: second, minute, hour, day of month, month, day of week. "*/30 * * * * *" is every 30 s.'

export interface Schedule {
  /** The coming ticks, in milliseconds since 1970. */
  next(count: number): number[]
}

/** Quartz style: seconds first, `?` for any day, `0/15` for steps, and days of the week from 1 for Sunday. */
export function parseSchedule(pattern: string): Schedule {
  const fields = pattern.trim().split(/\s+/)
  if (fields.length !== 6) {
    const reasons: Record<number, string> = {
      5: ', so the seconds are missing',
      7: ', and a seventh, the year, is not supported',
    }
    throw new Failure('invalid-input', `The schedule has ${fields.length} fields${reasons[fields.length] ?? ''}.`, HINT)
  }
  try {
    const cron = new Cron(fields.join(' ').replaceAll('?', '*'), { alternativeWeekdays: true, sloppyRanges: true })
    if (!cron.nextRun()) throw new Error('it never comes due')
    return { next: (count) => cron.nextRuns(count).map(Number) }
  } catch (error) {
    throw new Failure(
      'invalid-input',
      `The schedule cannot be used: ${errorText(error).replace('CronPattern: ', '')}`,
      HINT,
    )
  }
}
