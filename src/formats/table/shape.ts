import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { spread } from '../../math/lists.js';
import type { ByteSource } from '../bytes.js';
import { streamLines } from '../text.js';
import { findDialect, numberIn, splitCells, type Dialect } from './cells.js';

export interface Shape {
  readonly dialect: Dialect;
  /** The usual number of cells in a row, and how many of them there are up to the last number. */
  readonly width: number;
  readonly numeric: number;
}

/** Tables with more columns than this have a row for each frame. */
export const WIDEST_JOINT_ROW = 26;

export const COMMENT = /^\s*(#(?!N\/A|[A-Z/\d]+[!?])|%|\/\/)\s*/;

/** Whether a line has three numbers that are not zero, as a row with a tracked joint does. */
function looksTracked(line: string): boolean {
  const numbers = line.slice(0, 4000).match(/(?<![\w.:-])-?[0.]*[1-9][\d.]*(?![\w:])|(?<![\w.])\d[\d.]*e[-+]?\d/gi);
  return numbers !== null && numbers.length >= 3 && !COMMENT.test(line);
}

/** The first lines that may hold a tracked person. A recording can open with a long wait for one. */
async function trackedLines(source: ByteSource): Promise<string[]> {
  const found: string[] = [];
  for await (const lines of streamLines(source)) {
    for (const line of lines) if (looksTracked(line) && found.push(line) >= 60) return found;
  }
  return found;
}

/** Of the widths, that which holds the most cells. */
function usualWidth(widths: readonly number[]): number {
  const cellsAt = (width: number): number => width * widths.filter((each) => each === width).length;
  return widths.reduce((best, width) => (cellsAt(width) > cellsAt(best) ? width : best));
}

export async function findShape(source: ByteSource): Promise<Shape | undefined> {
  const file = source.name;
  const lines = await trackedLines(source);
  if (lines.length === 0) return undefined;
  const dialect = findDialect(spread(lines, 5));
  const examples = spread(lines, 15).map((line) => splitCells(line.slice(0, 100 * LIMITS.tableColumns), dialect));
  const width = usualWidth(examples.map((cells) => cells.length));
  if (width > LIMITS.tableColumns) {
    const cause = `its rows have more than the limit of ${LIMITS.tableColumns} columns`;
    throw new InputError({ file, cause, remedy: 'Write a row for each frame or for each joint.' });
  }
  const halves = examples.flatMap((cells) =>
    cells.filter((cell, index) => cell === '-0' && /^\d{3,}$/.test(cells[index + 1] ?? '')),
  );
  if (dialect.separator === ',' && halves.length > 0.03 * width * examples.length && !lines.at(-1)?.includes('.')) {
    const cause = 'its commas both separate the values and mark their decimals';
    throw new InputError({
      file,
      cause,
      remedy: 'Export it with semicolons between the values, or with decimal points.',
    });
  }
  const isNumber = (cell: string): boolean => !Number.isNaN(numberIn(cell, dialect.decimalComma));
  const numeric = Math.max(
    ...examples.map((cells) => (cells.length === width ? cells.findLastIndex(isNumber) + 1 : 0)),
  );
  return numeric < 3 ? undefined : { dialect, width, numeric };
}
