// JSON whose records are a table's rows: one for each joint, or with a key for each coordinate.
import { LIMITS } from '../../limits.js';
import type { Warn } from '../../recognise/points/context.js';
import { namesAround } from '../../recognise/points/series-facts.js';
import { leavesOf, type Series } from '../../recognise/points/series.js';
import { tableOf, type Table } from '../table/rows.js';

/** Bytes that a cell takes in memory, roughly. */
const CELL_BYTES = 32;

/** A column for each path to a plain value. Undefined if they are too many. */
export async function seriesAsTable(file: string, series: Series, warn: Warn): Promise<Table | undefined> {
  const columns = new Map<string, number>();
  const rows: string[][] = [];
  for await (const batch of series.read(warn)) {
    for (const { name, value } of batch) {
      const cells: string[] = [];
      for (const leaf of [...(name ? [{ keys: [''], value: name }] : []), ...leavesOf(value)]) {
        const path = leaf.keys.join('.');
        if (!columns.has(path)) columns.set(path, columns.size);
        cells[columns.get(path) ?? 0] =
          typeof leaf.value === 'number' ? String(leaf.value) : typeof leaf.value === 'string' ? leaf.value : '';
      }
      if (columns.size > LIMITS.tableColumns || rows.push(cells) * columns.size * CELL_BYTES > LIMITS.wholeFileBytes)
        return undefined;
    }
  }
  const paths = [...columns.keys()];
  const header = paths.some((path) => /\p{L}/u.test(path)) ? [paths] : namesAround(series, paths.length).slice(0, 1);
  return tableOf(file, [...header, ...rows.map((cells) => paths.map((_, column) => cells[column] ?? ''))]);
}
