// Finds the rows of numbers in a text file, and what stands above them.
import { InputError } from '../../errors.js';
import { memorySource, type ByteSource } from '../bytes.js';
import { isCutNumber } from '../cut-number.js';
import type { Warn } from '../../recognise/points/context.js';
import { streamLines } from '../text.js';
import { isMissing, numberIn, splitCells } from './cells.js';
import { COMMENT, findShape, WIDEST_JOINT_ROW, type Shape } from './shape.js';

export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

export interface Table extends Shape {
  readonly name: string;
  /** The lines above the first row, split as the rows are. */
  readonly headings: readonly (readonly string[])[];
  /** The rows from the first that has a tracked joint, and how many come before it. */
  readonly opening: readonly Row[];
  readonly skipped: number;
  /** The rows from line `from` on, in batches. Each has `width` cells. */
  rows(warn: Warn, from?: number): AsyncIterable<readonly Row[]>;
}

/** How many cells settle a table's layout. */
const OPENING_CELLS = 25_000;
const MOST_HEADINGS = 100;
/** What spreadsheets and pandas call the rows that they add under a table. */
const SUMMARY = /^((grand |sub)?totals?|sum|mean|median|average|avg|min(imum)?|max(imum)?|st?d(ev)?|count):?$/i;

/** One pass over a table's lines. */
class RowReader {
  readonly headings: string[][] = [];
  private readonly headingLines = new Set<string>();
  private line = 0;
  private started = false;
  /** Rows above the first full one that hold only a time. They are lost frames, unless a heading follows. */
  private waiting: Row[] = [];
  /** A row of the wrong width. As the last one, it is only the place where the file was cut. */
  private misfit: Row | undefined;
  private isUnended = false;

  constructor(
    private readonly file: string,
    private readonly shape: Shape,
    private readonly warn: Warn,
    /** Rows that show how the numbers are written. */
    private readonly examples: readonly Row[],
    private readonly from = 0,
  ) {}

  async *read(source: ByteSource): AsyncGenerator<Row[]> {
    for await (const texts of streamLines(source, () => (this.isUnended = true))) yield this.add(texts);
  }

  private add(texts: readonly string[]): Row[] {
    let rows: Row[] = [];
    for (const text of texts) {
      this.line++;
      if ((this.started && this.line < this.from) || !/[^\s,;|"]/.test(text)) continue;
      if (!this.started && this.readHeading(text)) continue;
      if (!this.started) [this.started, rows] = [true, this.waiting];
      const row = COMMENT.test(text) ? undefined : this.readRow(text);
      if (row) rows.push(row);
    }
    return rows.filter(({ line }) => line >= this.from);
  }

  finish(): void {
    if (this.misfit && this.misfit.cells.length > this.shape.width) throw this.wrongWidth(this.misfit);
    if (this.misfit) this.warn(`it is cut short in line ${this.misfit.line}, and plays up to there`);
  }

  private readonly isNumber = (cell: string): boolean => !Number.isNaN(numberIn(cell, this.shape.dialect.decimalComma));

  private readHeading(text: string): boolean {
    const { dialect, width, numeric } = this.shape;
    const cells = splitCells(text.replace(COMMENT, ''), dialect);
    const numbers = cells.filter(this.isNumber);
    const values = numbers.length + cells.filter((cell) => cell.length > 1 && isMissing(cell)).length;
    // A data frame saved without names has its columns' numbers for a header.
    const countsColumns = numbers.length >= width - 1 && numbers.every((cell, index) => cell === String(index));
    const isTitle = cells.length < numeric && values < cells.filter(Boolean).length;
    if (values >= Math.max(3, numeric / 3) && !countsColumns && !isTitle && !COMMENT.test(text)) return false;
    const isStamp = /^[\s"]*\d/.test(text) && cells.slice(3).every(isMissing) && !/\p{L}{2}/u.test(text);
    if (isStamp && (cells.length >= numeric || (this.headings.length > 0 && width > WIDEST_JOINT_ROW))) {
      this.waiting.push(this.fitted(cells));
    } else {
      this.waiting = [];
      if (this.headings.length >= MOST_HEADINGS) return true;
      this.headings.push(cells);
      this.headingLines.add(text);
    }
    return true;
  }

  private readRow(text: string): Row | undefined {
    const { dialect, width, numeric } = this.shape;
    const cells = splitCells(text, dialect);
    const isNarrow = width <= WIDEST_JOINT_ROW;
    // A column that has a word in every row is a label, even if that is "Max".
    const isWord = (column: number): boolean => /^\p{L}/u.test(this.examples.at(0)?.cells[column] ?? 'none yet');
    if (cells.slice(0, 3).some((cell, column) => SUMMARY.test(cell) && !isWord(column))) {
      this.warn(`line ${this.line} sums up the others, and was passed over`);
      return undefined;
    }
    if (cells.length !== width || !this.isNumber(cells[numeric - 1])) {
      const filled = cells.filter(Boolean);
      // Between the rows of joints, "Frame 12" or "12" is a caption.
      const isCaption = isNarrow && cells.length < numeric && /^[\p{L}\s:#=_-]*\d+[\s:]*$/u.test(text);
      if (isCaption || this.headingLines.has(text) || /^(\W*end\W*|```\s*)$/i.test(text)) return undefined;
      if (filled.length < 3 && !filled.some((cell) => this.isNumber(cell) || isMissing(cell) || /\d:\d/.test(cell))) {
        this.warn(`line ${this.line} holds no numbers and was passed over`);
        return undefined;
      }
    }
    if (this.misfit) throw this.wrongWidth(this.misfit);
    // A wide table may give only the time of a frame in which nobody is tracked.
    const fits =
      cells.length < numeric ? !isNarrow && cells.slice(2).every(isMissing) : !cells.slice(width).some(this.isNumber);
    if (fits && !(this.isUnended && this.endsInCut(text, cells))) return this.fitted(cells);
    this.misfit = { line: this.line, cells };
    return undefined;
  }

  private endsInCut(text: string, cells: readonly string[]): boolean {
    const last = cells.length - 1;
    // A joint that is lost has zeros or nothing for all of its numbers.
    if (/\s$/.test(text) || last >= this.shape.width || !/[1-9]/.test(cells.slice(-2).join())) return false;
    return isCutNumber(
      cells[last],
      this.examples.map((row) => row.cells[last]),
    );
  }

  private fitted(cells: string[]): Row {
    while (cells.length < this.shape.width) cells.push('');
    if (cells.length > this.shape.width) cells.length = this.shape.width;
    return { line: this.line, cells };
  }

  private wrongWidth({ line, cells }: Row): InputError {
    const cause = `it has ${cells.length} values where the other rows have ${this.shape.width}`;
    return new InputError({ file: this.file, place: `line ${line}`, cause, remedy: 'Correct or remove that line.' });
  }
}

/** A lost frame has zeros or nothing for its positions, though it may still have a time, ids and states. */
function isTracked({ cells }: Row, { dialect, width, numeric }: Shape): boolean {
  const numbers = cells.slice(0, numeric).map((cell) => numberIn(cell, dialect.decimalComma) || 0);
  if (width > WIDEST_JOINT_ROW)
    return numbers.filter((number) => number % 1 !== 0 || Math.abs(number) > 3).length > numeric / 8;
  const hasNoPosition = numbers.some(
    (number, index) => number === 0 && numbers[index + 1] === 0 && numbers[index + 2] === 0,
  );
  return !hasNoPosition || numbers.filter((number) => number % 1 !== 0).length > 1;
}

/** Undefined for a file without a row that could hold a tracked joint. */
export async function openTable(source: ByteSource): Promise<Table | undefined> {
  const { name } = source;
  const shape = await findShape(source);
  if (!shape) return undefined;

  const warnings: string[] = [];
  const opening: Row[] = [];
  const first = new RowReader(name, shape, (message) => warnings.push(message), opening);
  let [skipped, cellCount] = [0, 0];
  for await (const rows of first.read(source)) {
    for (const row of rows) {
      if (opening.length === 0 && !isTracked(row, shape)) skipped++;
      else cellCount = opening.push(row) * shape.width;
    }
    if (cellCount > OPENING_CELLS) break;
  }
  if (opening.length === 0) return undefined;
  const isWhole = skipped === 0 && cellCount <= OPENING_CELLS;
  if (isWhole) first.finish();
  return {
    ...shape,
    name,
    headings: first.headings,
    opening,
    skipped,
    async *rows(warn, from = 0) {
      if (isWhole) {
        warnings.forEach((message) => warn(message));
        yield opening.filter(({ line }) => line >= from);
        return;
      }
      const reader = new RowReader(name, shape, warn, opening, from);
      yield* reader.read(source);
      reader.finish();
    },
  };
}

/** A table of rows that were put together in memory. */
export function tableOf(name: string, rows: readonly (readonly string[])[]): Promise<Table | undefined> {
  const quoted = (cell: string): string => (/[\s,;|"]/.test(cell) ? `"${cell.replace(/["\r\n]/g, '')}"` : cell);
  return openTable(memorySource(name, rows.map((cells) => `${cells.map(quoted).join('\t')}\n`).join('')));
}
