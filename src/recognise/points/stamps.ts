// Finds the times among a file's columns, and reads them as people's tools write them.
import { DEFAULT_FPS } from '../../body/recording.js';
import { wordsOf } from '../../body/vocabulary.js';
import { most } from '../../math/lists.js';
import { guessTimeUnit, risesOf } from './clock.js';
import type { Context } from './context.js';
import { TIME_UNITS, type TimeUnit } from './units.js';

type Unit = keyof typeof TIME_UNITS;

const UNIT_NAMES: readonly (readonly [RegExp, Unit])[] = [
  [/^(time(stamp)?)?(ms|msecs?|millis|milli(seconds?|secs?))$/, 'ms'],
  [/^(time(stamp)?)?([uµμ]s|[uµμ]secs?|micros|micro(seconds?|secs?))$/, 'us'],
  [/^(time(stamp)?)?(ns|nsecs?|nanos|nano(seconds?|secs?))$/, 'ns'],
  [/^(s|secs?|seconds?)$/, 's'],
  [/^(mins?|minutes?)$/, 'min'],
  [/^(h|hrs?|hours?)$/, 'h'],
  [/^days?$/, 'days'],
];
const unitNamed = (word: string): Unit | undefined => UNIT_NAMES.find(([pattern]) => pattern.test(word))?.[1];

/** What a column's or key's name says of a clock: its unit, 'time' for one in an unstated unit, or nothing. */
export function clockNamed(name: string): TimeUnit | 'time' | undefined {
  const words = wordsOf(name);
  const text = words.join('');
  if (/delta|duration|interval|start|^dt|process|inference|latency/.test(text)) return undefined;
  const unit = words.map(unitNamed).findLast(Boolean);
  if (/time|stamp|elapsed|ticks|clock|^date$/.test(text) || words[0] === 't' || text === 'ts')
    return text.includes('100ns') ? 'ticks' : (unit ?? 'time');
  if (/^frames?(id|no|nr|num|number|idx|index|count)?$/.test(text)) return 'frames';
  return words.length === 1 && text.length > 1 ? unit : undefined;
}

/** A time of day after any date, and before any zone. Without hours it is a stopwatch's. */
const CLOCK = /(?:^|\D)(?:(\d+):)?(\d+):(\d\d?)(?:([.,:;])(\d+))?(?!\d)\s*([AP]M)?/i;
/** As in the names of files: 2024-03-05_14-07-09-500. */
const FILE_CLOCK = /^\d{4}-?\d\d-?\d\d[T _-](\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_.](\d+))?$/;
const ISO_DATE = /^(\d{4})[-/](\d\d)[-/](\d\d)/;
const DURATION = /(\d+(?:[.,]\d+)?)\s*([a-zµμ]+)/g;
const TIMECODE_RATES = [24, 25, 30, 48, 50, 60];

/** Seconds in "1 min 2.5 s", "33ms", "PT1M2.5S" or "0 days"; NaN for other text. */
function durationIn(text: string): number {
  const lower = text.toLowerCase().replace(/^p(?=[t\d])t?/, '');
  if (!/^[\s,]*$/.test(lower.replace(DURATION, '')) || !/\d/.test(lower)) return NaN;
  return [...lower.matchAll(DURATION)].reduce((sum, [, count, word]) => {
    const unit = word === 'm' ? 'min' : unitNamed(word);
    return sum + (unit ? Number(count.replace(',', '.')) / TIME_UNITS[unit] : NaN);
  }, 0);
}

/** Reads text such as these examples as seconds. What follows a third colon, only the whole column tells. */
function textReader(examples: readonly string[]): (text: string) => number {
  const tails = examples.flatMap((text) => /:\d+:\d+[:;](\d+)/.exec(text)?.[1] ?? []);
  const highest = most(tails.map(Number));
  const rollsOver = tails.some((tail, index) => Number(tail) < Number(tails[index - 1]));
  const isTimecode = tails.every((tail) => tail.length === 2);
  const rate = isTimecode && TIMECODE_RATES.find((each) => each > highest && (rollsOver || each >= DEFAULT_FPS));
  // A count of milliseconds is not always padded.
  const perSecond = rate || (new Set(tails.map((tail) => tail.length)).size > 1 ? 1000 : undefined);
  const dayOf = (text: string): number => {
    const [, year, month, day] = (ISO_DATE.exec(text) ?? []).map(Number);
    // Other dates are left out: their order is ambiguous, and the clock bridges midnight as it does any step back.
    return Date.UTC(year, month - 1, day) / 1000 || durationIn(/^\d+ days?/.exec(text)?.[0] ?? '') || 0;
  };
  const firstDay = dayOf(examples.find(Boolean) ?? '');
  return (text) => {
    if (text.length > 100) return NaN;
    const [, hours = '0', minutes, seconds, mark, tail = '0', half] =
      CLOCK.exec(text.replace(FILE_CLOCK, '$1:$2:$3.$4')) ?? [];
    if (minutes === undefined) return durationIn(text);
    const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
    const minute = 60 * hour + Number(minutes);
    const whole = dayOf(text) - firstDay + 60 * minute + Number(seconds);
    if (!perSecond || mark === '.' || mark === ',') return whole + Number(`0.${tail}`);
    // Drop-frame timecode leaves out a fifteenth of a second's numbers in nine minutes of ten, and runs 0.1% slow.
    const dropped = mark === ';' ? (minute - Math.floor(minute / 10)) / 15 : 0;
    return (whole + Number(tail) / perSecond - dropped) * (mark === ';' ? 1.001 : 1);
  };
}

export interface Column<Row> {
  readonly name: string;
  /** Whether it may be the clock although its name does not say so. */
  readonly mayBeUnnamed: boolean;
  /** A number where the cell is one. */
  valueIn(row: Row): number | string;
}

export interface Stamps<Row> {
  /** The first, where seconds and their fraction take two. */
  readonly column: Column<Row>;
  readonly unit?: TimeUnit | 'time';
  /** NaN where a row has none. */
  of(row: Row): number;
}

/** Reads a column as times. Seconds take their fraction from the `next` column, if that starts anew in each second. */
export function stampsIn<Row>(rows: readonly Row[], column: Column<Row>, next?: Column<Row>): Stamps<Row> {
  const values = rows.map((row) => column.valueIn(row));
  const texts = values.filter((value) => typeof value === 'string').filter((text) => /\d/.test(text));
  const numberIn = (row: Row, from = column): number => {
    const value = from.valueIn(row);
    return typeof value === 'number' ? value : NaN;
  };
  if (texts.length > values.filter(Number.isFinite).length) {
    const read = textReader(texts);
    return { column, unit: 's', of: (row) => read(String(column.valueIn(row))) };
  }
  const unit = clockNamed(column.name);
  const [first] = values.map(Number);
  const isSeconds = values.every(Number.isInteger) && (unit === 's' || (first > 1e9 && first < 1e10));
  const parts = next && isSeconds ? rows.map((row) => numberIn(row, next)) : [];
  const named = next && clockNamed(next.name);
  const scale = (['ms', 'us', 'ns'] as const).find((each) => (named ? each === named : TIME_UNITS[each] > most(parts)));
  const fits = (part: number, at: number): boolean =>
    Number.isInteger(part) &&
    part >= 0 &&
    (values[at] === values[at - 1] ? part >= parts[at - 1] : !(part > parts[at - 1]));
  if (!scale || most(parts) >= TIME_UNITS[scale] || most(parts) < 100 || parts.filter(fits).length < 0.9 * parts.length)
    return { column, unit, of: (row) => numberIn(row) };
  return { column, unit: 's', of: (row) => numberIn(row) - first + numberIn(row, next) / TIME_UNITS[scale] };
}

/** The column that rises as a clock does. Times come before frame numbers, and named columns before others. */
export function findStamps<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): Stamps<Row> | undefined {
  const clocks = columns.flatMap((column, index) => {
    // Keys in the order of the alphabet put "nsec" before "sec".
    const before = index > 0 && clockNamed(columns[index - 1].name) === 'ns';
    const stamps = stampsIn(rows, column, columns.at(before ? index - 1 : index + 1));
    const { unit } = stamps;
    if (!unit && !column.mayBeUnnamed) return [];
    const values = rows.map((row) => stamps.of(row));
    const [rises, falls] = [values, values.toReversed()].map((each) => risesOf(each).length);
    // A clock of whole seconds seldom rises, and only its name tells it from a label.
    const isRising = rises > 0.15 * (rows.length - 1) || (unit !== undefined && unit !== 'frames' && rises >= 2);
    if (!isRising || falls > 0.05 * rises + Number(unit !== undefined || rises > 8)) return [];
    const isFrames = (unit ?? guessTimeUnit(values, true)) === 'frames';
    return [
      { stamps, rank: Number(isFrames) * 2 + Number(!unit) + (1 - rises / rows.length) / 2 + falls / rows.length },
    ];
  });
  return clocks.toSorted((a, b) => a.rank - b.rank).at(0)?.stamps;
}

/** Says so where a name promises times, and none were found. */
export function warnOfStillClock(
  names: readonly string[],
  stamps: Pick<Stamps<never>, 'unit'> | undefined,
  { warn, fps }: Context,
): void {
  const name = names.find((each) => (clockNamed(each) ?? 'frames') !== 'frames');
  if (!name || (stamps && stamps.unit !== 'frames')) return;
  warn(
    `its column "${name}" holds no times that rise from frame to frame, so the rate is ${fps} frames a second; --fps changes it`,
  );
}
