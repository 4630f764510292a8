// Tables that hold a human in a form that is not read. Each gets a refusal of its own.
import { LAYOUTS } from '../../body/layouts.js';
import { pointsOf, type Points } from '../../body/points.js';
import { InputError } from '../../errors.js';
import { spread } from '../../math/lists.js';
import { bestReading } from '../../recognise/points/best-reading.js';
import type { Context } from '../../recognise/points/context.js';
import { isHuman } from '../../recognise/points/human-fit.js';
import { notIn3d } from '../../recognise/points/picture.js';
import { numberIn } from './cells.js';
import { columnNames, namesTwoAxes } from './header.js';
import { readingsOf } from './readings.js';
import { tableOf, type Table } from './rows.js';

/** How much of a table is turned round to try it: rows enough for a frame, and columns for some frames. */
const MOST_ROWS = 600;
const TRIED_COLUMNS = 12;
/** Columns before the first joint. */
const MOST_SPARE = 4;

/** Whether a known layout fits the rows with x and y alone, with or without a score after each joint. */
function isFlatHuman({ opening, dialect, numeric }: Table): boolean {
  const rows = spread(opening, 16).map(({ cells }) => cells.map((cell) => numberIn(cell, dialect.decimalComma)));
  return LAYOUTS.some((layout) =>
    [2, 3].some((stride) => {
      const first = numeric - stride * layout.joints.length;
      if (first < 0 || first > MOST_SPARE) return false;
      const isScore = (value: number, at: number): boolean => at % 3 < 2 || !(value < 0 || value > 1);
      if (stride === 3 && !rows.every((row) => row.slice(first, numeric).every(isScore))) return false;
      const flat = (row: number[]): Points =>
        pointsOf(layout, (joint, axis) => (axis < 2 ? row[first + stride * joint + axis] : axis - 2));
      return isHuman(layout, rows.map(flat));
    }),
  );
}

async function isTransposed(table: Table, { choice }: Context): Promise<boolean> {
  const rows: (readonly string[])[] = [];
  try {
    for await (const batch of table.rows(() => {})) {
      if (rows.push(...batch.map(({ cells }) => cells.slice(0, TRIED_COLUMNS))) > MOST_ROWS) return false;
    }
    const turned = await tableOf(
      table.name,
      rows[0].map((_, column) => rows.map((cells) => cells[column])),
    );
    if (!turned) return false;
    const { readings, known } = readingsOf(turned, choice);
    bestReading(readings, known, '', { file: table.name, warn: () => {} });
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** For a table that makes no human: the reason, if it is a common one. */
export async function findMistake(table: Table, context: Context): Promise<InputError | undefined> {
  if (namesTwoAxes(columnNames(table)) || isFlatHuman(table)) return notIn3d(table.name);
  if (!(await isTransposed(table, context))) return undefined;
  const remedy = 'Transpose it, so that each frame is a row.';
  return new InputError({
    file: table.name,
    cause: 'it has a column for each frame, and a row for each coordinate',
    remedy,
  });
}
