// Finds what could be the frames in a document of nested lists and objects.
import { InputError, suggestName } from '../../errors.js';
import { spread } from '../../math/lists.js';
import type { Warn } from './context.js';
import { DEEPEST, figuresIn, isList, isNested, isTracked, PEOPLE } from './figures.js';

/** One frame, or one person in a frame. */
export interface Entry {
  readonly value: unknown;
  /** Its key, where the frames are the members of an object. */
  readonly name?: string;
  /** Rises from each entry to the next. */
  readonly mark: number;
  readonly line?: number;
}

export interface Series {
  /** The keys that lead to it, parted by dots. */
  readonly path: string;
  readonly length: number;
  /** The first entries in which someone may be tracked. */
  readonly opening: readonly Entry[];
  /** The objects around it, which may state a rate or the joints' names. */
  readonly around: readonly unknown[];
  /** The entries in batches, from the one at `mark` on. */
  read(warn: Warn, mark?: number): AsyncIterable<readonly Entry[]> | Iterable<readonly Entry[]>;
}

/** How many tracked frames settle the layout and the times. */
export const OPENING_ENTRIES = 100;
const BATCH_ENTRIES = 64;
/** Of a list's items and an object's members, so many are searched for frames of their own. */
const SEARCHED = { items: 4, members: 64 };

export const holdsSomeone = (value: unknown): boolean =>
  figuresIn(value, undefined, { untilTracked: true }).some(isTracked);

/** `entryAt` is called again for each reading, so that nothing need be held twice. */
export function seriesOf(
  path: string,
  length: number,
  around: readonly unknown[],
  entryAt: (index: number) => Omit<Entry, 'mark'>,
): Series {
  let opening: Entry[] | undefined;
  function* read(_warn?: Warn, from = 0): Generator<Entry[]> {
    for (let start = from; start < length; start += BATCH_ENTRIES) {
      const count = Math.min(BATCH_ENTRIES, length - start);
      yield Array.from({ length: count }, (_, index) => ({ ...entryAt(start + index), mark: start + index }));
    }
  }
  return {
    path,
    length,
    around,
    read,
    get opening() {
      if (opening) return opening;
      opening = [];
      for (const batch of read()) {
        if (opening.push(...batch.filter(({ value }) => holdsSomeone(value))) >= OPENING_ENTRIES) break;
      }
      return opening;
    },
  };
}

/** A list's items. pandas writes a column as an object with the keys 0, 1, 2 and so on. */
function itemsOf(value: unknown): readonly unknown[] | undefined {
  return isList(value) ? value : isNested(value) && '0' in value && '1' in value ? Object.values(value) : undefined;
}

/** A value's own lists, and those of the objects in it, as functions from a frame's index to that frame's part. */
function columnsOf(value: unknown, length: number, depth = 0): ((index: number) => unknown) | undefined {
  const items = depth > 0 ? itemsOf(value) : undefined;
  if (items?.length === length) return (index) => items[index];
  // A joint's name goes with each of its frames.
  if (!isNested(value)) return typeof value === 'string' ? () => value : undefined;
  if (depth > 3 || (items && !items.some(isNested))) return undefined;
  const parts = Object.entries(value).flatMap(([key, member]) => {
    const at = columnsOf(member, length, depth + 1);
    return at ? [{ key, at }] : [];
  });
  if (isList(value)) return (index) => parts.map(({ at }) => at(index));
  return (index) => Object.fromEntries(parts.map(({ key, at }) => [key, at(index)]));
}

/** The lengths of the lists that `columnsOf` could take for frames. */
function lengthsIn(value: unknown, depth = 0): number[] {
  if (!isNested(value) || depth > 3) return [];
  const items = depth > 0 ? itemsOf(value) : undefined;
  if (items) return [items.length];
  const members = isList(value) ? Object.entries(value.slice(0, 1)) : Object.entries(value).slice(0, SEARCHED.members);
  return members.flatMap(([key, member]) => (PEOPLE.test(key) ? [] : lengthsIn(member, depth + 1)));
}

const byName = new Intl.Collator('en', { numeric: true }).compare;
/** The order in time of frames' keys. Writers that sort them put "10" before "2". */
export const compareKeys = (a: string, b: string): number => Number(a) - Number(b) || byName(a, b);

/** A list or an object as frames, one for each item or member. */
function membersAsSeries(value: object, path: string, around: readonly unknown[], dropped = 0): Series {
  const members = Object.entries(value).filter(([, member]) => isList(value) || typeof member === 'object');
  if (!isList(value)) members.sort(([a], [b]) => compareKeys(a, b));
  return seriesOf(path, members.length - dropped, around, (index) => ({
    value: members[index][1] as unknown,
    name: isList(value) ? undefined : members[index][0],
  }));
}

/**
 * Every list or object that could be the frames, and every set of equally long lists that could be their columns. The
 * longest come first, and of those the outermost, whose columns may hold times. Lists that are turned over come last.
 * `dropped` frames at the end are left out.
 */
export function seriesIn(document: unknown, dropped = 0): Series[] {
  const [found, turned]: Series[][] = [[], []];
  const search = (value: unknown, keys: readonly string[], around: readonly unknown[]): void => {
    if (!isNested(value) || keys.length > DEEPEST || found.length > 1000) return;
    const path = keys.join('.');
    for (const length of new Set(lengthsIn(value))) {
      const at = length > 1 && columnsOf(value, length);
      if (at)
        (isList(value) ? turned : found).push(
          seriesOf(path, length - dropped, [...around, value], (index) => ({ value: at(index) })),
        );
    }
    const names = isList(value) ? Object.keys(value.slice(0, SEARCHED.items)) : Object.keys(value);
    const isSeries =
      isList(value) || spread(names, 8).filter((name) => /\d/.test(name)).length >= Math.min(6, names.length);
    if (isSeries && !PEOPLE.test(path)) found.push(membersAsSeries(value, path, around, dropped));
    const outer = isSeries ? around : [...around, value];
    for (const name of names.slice(0, isSeries ? SEARCHED.items : SEARCHED.members))
      search(value[name], [...keys, name], outer);
  };
  search(document, [], []);
  return [found, turned].flatMap((some) => some.sort((a, b) => b.length - a.length));
}

/** The frames at the path that a layout file gives. */
export function seriesAt(document: unknown, path: string, file: string): Series {
  const keys = path.split('.').filter(Boolean);
  const around = keys.map((_, depth) => valueAt(document, keys.slice(0, depth)));
  const frames = valueAt(document, keys);
  if (isNested(frames)) return membersAsSeries(frames, path, around);
  const remedy = suggestName(path, [...new Set(seriesIn(document).map((series) => series.path))].filter(Boolean));
  throw new InputError({ file, cause: `it has no frames at "${path}"`, remedy });
}

/** The part of a value at a path. */
export function valueAt(value: unknown, keys: readonly string[]): unknown {
  for (const key of keys) value = isNested(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return value;
}

/** The numbers, strings and other plain values in a value, under their paths. Only so many items of a list count. */
export function leavesOf(
  value: unknown,
  items = Infinity,
  keys: readonly string[] = [],
): { keys: readonly string[]; value: unknown }[] {
  if (!isNested(value) || keys.length > DEEPEST) return isNested(value) ? [] : [{ keys, value }];
  return Object.entries(isList(value) ? value.slice(0, items) : value).flatMap(([key, member]) =>
    leavesOf(member, items, [...keys, key]),
  );
}
