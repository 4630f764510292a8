// Tells a robot's bare CSV from a tracker's table of numbers.

/** None for an empty row. NaN for a cell that is no number. Between semicolons or tabs, a comma is a decimal one. */
export function cellsOf(line: string): number[] {
  if (!/[^\s,;]/.test(line)) return [];
  const cells = /[;\t]/.test(line) ? line.replaceAll(',', '.').split(/[;\t]/) : line.split(',');
  if (cells.at(-1)?.trim() === '') cells.pop();
  return cells.map((cell) => Number(cell.replaceAll('"', '').trim() || NaN));
}

const QUATERNION_AT = 3;
const ROWS_SEEN = 10;
/** How far from 1 a quaternion's length may be, when it was written with three decimals. */
const ROUNDING = 2e-3;

/** A robot has one quaternion, after three numbers. A tracker that gives rotations has one for each joint. */
export function isBareCsv(opening: string): boolean {
  const [first = [], ...others] = opening
    .split(/[\r\n]+/, ROWS_SEEN)
    .map(cellsOf)
    .filter(({ length }) => length > 0);
  // A row that is cut or damaged is for the reader to name.
  const rows = [first, ...others].filter((row) => row.length === first.length && row.every(Number.isFinite));
  const isQuaternion = (at: number): boolean =>
    rows.every((row) => Math.abs(Math.hypot(...row.slice(at, at + 4)) - 1) < ROUNDING);
  return (
    first.length > QUATERNION_AT + 4 &&
    rows.length > 0 &&
    // A header has more words than this.
    first.filter((cell) => !Number.isFinite(cell)).length <= 1 &&
    isQuaternion(QUATERNION_AT) &&
    // A tracker's confidence of 1 beside a hip at the origin looks like one too, as a robot that is upside down.
    first[QUATERNION_AT] !== 1 &&
    ![7, 8].some((width) => first.length % width === 0 && isQuaternion(QUATERNION_AT + width))
  );
}
