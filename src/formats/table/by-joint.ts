// Tables with a row for each joint that give all of one joint's frames before the next joint's.
import { isJointLabel } from '../../body/joint-labels.js';
import { LIMITS } from '../../limits.js';
import { numberIn } from './cells.js';
import { columnNames } from './header.js';
import { tableOf, type Table } from './rows.js';
import { WIDEST_JOINT_ROW } from './shape.js';

const JOINTS = { fewest: 6, most: 200 };
/** Bytes that a cell takes in memory, roughly. */
const CELL_BYTES = 32;

/** The same table in the order of its frames. Undefined if no column holds each of its values for one run of rows. */
export async function sortedByFrame(table: Table): Promise<Table | undefined> {
  if (table.width > WIDEST_JOINT_ROW) return undefined;
  const rows: (readonly string[])[] = [];
  for await (const batch of table.rows(() => {})) {
    for (const { cells } of batch) rows.push(cells);
    if (rows.length * table.width * CELL_BYTES > LIMITS.wholeFileBytes) return undefined;
  }
  const columns = [...rows[0].keys()];
  const keys = columns
    .map((column) => ({ column, starts: [...rows.keys()].filter((at) => rows[at][column] !== rows[at - 1]?.[column]) }))
    .filter(({ starts }) => starts.length >= JOINTS.fewest && starts.length <= Math.min(JOINTS.most, rows.length / 2))
    .filter(({ column, starts }) => new Set(starts.map((at) => rows[at][column])).size === starts.length);
  const key = keys.find(({ column, starts }) => starts.some((at) => isJointLabel(rows[at][column]))) ?? keys.at(0);
  if (!key) return undefined;

  // Where a joint lacks some frames, only a column that all joints share, such as the time, pairs the rows.
  const runs = key.starts.map((start, run) => rows.slice(start, key.starts.at(run + 1)));
  const longest = runs.reduce((a, b) => (b.length > a.length ? b : a));
  const shared = columns.find((column) => {
    const values = new Set(longest.map((cells) => cells[column]));
    return (
      values.size === longest.length && rows.filter((cells) => values.has(cells[column])).length > 0.8 * rows.length
    );
  });
  if (shared === undefined && runs.some((run) => run.length !== longest.length)) return undefined;
  const placed = runs.flatMap((run) =>
    run.map((cells, index) => ({ cells, frame: shared === undefined ? index : cells[shared] })),
  );
  const order = (frame: string | number): number => numberIn(String(frame), table.dialect.decimalComma);
  placed.sort((a, b) => order(a.frame) - order(b.frame) || String(a.frame).localeCompare(String(b.frame)));
  const names = columnNames(table);
  return tableOf(table.name, [...(names.length > 0 ? [names] : []), ...placed.map(({ cells }) => cells)]);
}
