// Finds the rows of numbers in a text file, and what stands above them.
import { spread } from '../../body/points.js';
import { InputError } from '../../errors.js';
import type { ByteSource } from '../bytes.js';
import type { Warn } from '../points/context.js';
import { streamLines } from '../text.js';
import { findDialect, isMissing, numberIn, splitCells, type Dialect } from './cells.js';

export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

export interface Table {
  readonly name: string;
  readonly dialect: Dialect;
  /** The usual number of cells in a row. */
  readonly width: number;
  /** The lines above the first row, split as the rows are. */
  readonly headings: readonly (readonly string[])[];
  /** Rows from near the start, some of them with a tracked person, and how many rows come before them. */
  readonly opening: readonly Row[];
  readonly skipped: number;
  /** All rows, in batches. Each has `width` cells. */
  rows(warn: Warn): AsyncIterable<readonly Row[]>;
}

const MAX_COLUMNS = 4096;
/** How much of a table is looked at to settle its form, in characters. */
const OPENING_LENGTH = 200_000;

const isComment = (line: string): boolean => /^\s*(#(?!N\/A)|%|\/\/)/.test(line);
const isBlank = (line: string): boolean => !/[^\s,;|"]/.test(line);
/** Whether a line has three numbers that are not zero, as a row with a tracked joint does. */
const looksTracked = (line: string): boolean =>
  !isComment(line) && /(?:(?<![\w.])[0.]*[1-9][\d.]*(?![\d.])[^]*?){3}/.test(line.slice(0, 2000));

function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((a, b) => (b[1] * b[0] > a[1] * a[0] ? b : a))[0];
}

/** The first lines that may hold a tracked person. A recording can open with a long wait for one. */
async function trackedLines(source: ByteSource): Promise<string[]> {
  const found: string[] = [];
  let length = 0;
  for await (const lines of streamLines(source)) {
    for (const line of lines) {
      if (!looksTracked(line)) continue;
      found.push(line);
      length += line.length;
      if (length > OPENING_LENGTH / 4 || found.length >= 200) return found;
    }
  }
  return found;
}

/** Undefined for a file without a row of three numbers that are not zero. */
export async function openTable(source: ByteSource): Promise<Table | undefined> {
  const { name } = source;
  const lines = await trackedLines(source);
  if (lines.length === 0) return undefined;
  const dialect = findDialect(spread(lines, 5));
  const isNumber = (cell: string): boolean => !Number.isNaN(numberIn(cell, dialect.decimalComma));
  const examples = spread(lines, 15).map((line) => splitCells(line.slice(0, 100 * MAX_COLUMNS), dialect));
  const width = commonest(examples.map((cells) => cells.length));
  if (width > MAX_COLUMNS) {
    const cause = `its rows have more than the limit of ${MAX_COLUMNS} columns`;
    throw new InputError({ file: name, cause, remedy: 'Write a row for each frame or for each joint.' });
  }
  const typical = examples.filter((cells) => cells.length === width);
  const numeric = typical.reduce((most, cells) => Math.max(most, cells.findLastIndex(isNumber) + 1), 0);
  const headings: string[][] = [];

  const isData = (cells: readonly string[]): boolean => {
    const numbers = cells.filter(isNumber);
    // A data frame saved without names has its columns' numbers for a header.
    const counts =
      numbers.length >= 3 && numbers.length >= width - 1 && numbers.every((cell, index) => cell === String(index));
    const holdsValues =
      numbers.length + cells.filter((cell) => cell !== '' && isMissing(cell)).length >= Math.max(3, numeric / 3);
    const onlyStamps =
      cells.length >= numeric &&
      numbers.length > 0 &&
      cells.slice(3).every(isMissing) &&
      cells.every((cell) => !/^\p{L}/u.test(cell));
    return !counts && (holdsValues || onlyStamps);
  };

  async function* rows(warn: Warn): AsyncGenerator<Row[]> {
    let [line, started] = [0, false];
    let misfit: Row | undefined;
    const above = new Set<string>();
    for await (const texts of streamLines(source)) {
      const batch: Row[] = [];
      for (const text of texts) {
        line++;
        if (isBlank(text) || above.has(text) || (started && isComment(text))) continue;
        const cells = splitCells(started ? text : text.replace(/^\s*(#|%|\/\/)\s*/, ''), dialect);
        started ||= !isComment(text) && isData(cells);
        if (!started) {
          if (above.size < 100) headings[above.size] = cells;
          if (above.size < 100 && /\p{L}/u.test(text)) above.add(text);
          continue;
        }
        if (
          !cells.some(isNumber) &&
          !cells.every(isMissing) &&
          cells.filter((cell) => cell !== '').length < 3 &&
          !/\d:\d/.test(text)
        ) {
          if (!/^\W*end\W*$/i.test(text)) warn(`line ${line} holds no numbers and was passed over`);
          continue;
        }
        if (misfit) throw wrongWidth(name, misfit, width);
        // A wide table may give only the time of a frame in which nobody is tracked.
        const stampOnly = width > 30 && cells.slice(2).every(isMissing) && cells.length <= 3;
        if (cells.length < numeric ? stampOnly : cells.length <= width || !cells.slice(width).some(isNumber)) {
          while (cells.length < width) cells.push('');
          cells.length = width;
          batch.push({ line, cells });
        } else misfit = { line, cells };
      }
      yield batch;
    }
    if (misfit && misfit.cells.length > width) throw wrongWidth(name, misfit, width);
    if (misfit) warn(`it is cut short in line ${misfit.line}, and plays up to there`);
  }

  const opening: Row[] = [];
  let [skipped, length] = [0, 0];
  const enough = Math.min(3, numeric) + Math.floor(numeric / 8);
  const isTracked = ({ cells }: Row): boolean => {
    let count = 0;
    return cells.some((cell) => Boolean(numberIn(cell, dialect.decimalComma)) && ++count >= enough);
  };
  for await (const batch of rows(() => {})) {
    for (const row of batch) {
      const tracked = isTracked(row);
      if (!tracked && opening.length === 0) skipped++;
      else opening.push(row);
      length += tracked ? 8 * width : Math.min(opening.length, 1) * width;
    }
    if (length > OPENING_LENGTH) break;
  }
  return opening.length > 0 ? { name, dialect, width, headings, opening, skipped, rows } : undefined;
}

function wrongWidth(file: string, { line, cells }: Row, width: number): InputError {
  const cause = `it has ${cells.length} values where the other rows have ${width}`;
  return new InputError({ file, place: `line ${line}`, cause, remedy: 'Correct or remove that line.' });
}
