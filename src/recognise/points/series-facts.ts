// What a series of nested frames says beside its joints: the times, the rate and the joints' names.
import { layoutOfLabels } from '../../body/joint-labels.js';
import type { TrackerLayout } from '../../body/layouts.js';
import { FPS_RANGE } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import type { Context } from './context.js';
import { isList, isNested } from './figures.js';
import { leavesOf, valueAt, type Entry, type Series } from './series.js';
import { clockNamed, findStamps, stampsIn, warnOfStillClock, type Column, type Stamps } from './stamps.js';

const RATE = /^(\w*fps|\w*(frame|sampl(e|ing))_?(rate|frequency)(_?hz)?|frames_?per_?second|hz|frequency|rate)$/i;

const cellOf = (value: unknown): number | string =>
  typeof value === 'number'
    ? value
    : typeof value !== 'string'
      ? ''
      : Number.isNaN(Number(value || NaN))
        ? value
        : Number(value);

function columnAt(keys: readonly string[]): Column<Entry> {
  // As in ROS's "stamp": { "sec": 1, "nanosec": 2 }.
  const name = keys.slice(clockNamed(keys.at(-2) ?? '') === 'time' ? -2 : -1).join('.');
  return { name, mayBeUnnamed: false, valueIn: ({ value }) => cellOf(valueAt(value, keys)) };
}

export function stampsOf({ opening }: Series, context: Context): Stamps<Entry> | undefined {
  const given = context.choice.paths?.time;
  const columns = leavesOf(opening[0].value, 1)
    .filter(({ keys }) => given === undefined || `${keys.join('.')}.`.startsWith(`${given}.`))
    .map(({ keys }) => columnAt(keys));
  if (given !== undefined) {
    if (columns.length > 0) return findStamps(opening, columns) ?? stampsIn(opening, columns[0]);
    throw new InputError({ file: context.file, cause: `its frames have no "${given}"`, remedy: 'Correct paths.time.' });
  }
  // A key is a time, or else holds a frame's number, as "img_0012.jpg" does.
  const isCounted = /^[a-z]/i.test(opening[0].name ?? '') && !/^t/i.test(opening[0].name ?? '');
  const keys: Column<Entry> = {
    name: isCounted ? 'frame' : '',
    mayBeUnnamed: true,
    valueIn: ({ name = '' }) => cellOf(name.replace(/^[a-z\s_-]*|\.[a-z]+$/gi, '')),
  };
  const stamps = findStamps(opening, [...columns, keys]);
  if (opening.length > 1)
    warnOfStillClock(
      columns.map(({ name }) => name),
      stamps,
      context,
    );
  return stamps;
}

/** The members of the objects around the frames, and of the objects in those, nearest first. */
function factsAround(around: readonly unknown[]): [key: string, value: unknown][] {
  const membersOf = (value: unknown): [string, unknown][] =>
    isNested(value) && !isList(value) ? Object.entries(value) : [];
  return around
    .toReversed()
    .flatMap(membersOf)
    .flatMap((member) => [member, ...membersOf(member[1]).slice(0, 100)]);
}

export function rateOf(series: Series): number | undefined {
  return factsAround([series.opening.at(0)?.value, ...series.around])
    .map(([key, value]) => (RATE.test(key) ? Number(cellOf(value)) : NaN))
    .find((rate) => rate >= FPS_RANGE[0] && rate <= FPS_RANGE[1]);
}

/** The lists of so many strings that stand beside the frames. */
export function namesAround(series: Series, count: number): string[][] {
  const isNames = (value: unknown): value is string[] =>
    isList(value) && value.length === count && value.every((name) => typeof name === 'string');
  return factsAround(series.around)
    .map(([, value]) => value)
    .filter(isNames);
}

export function layoutAround(series: Series, count: number): TrackerLayout | undefined {
  return namesAround(series, count).map(layoutOfLabels).find(Boolean);
}
