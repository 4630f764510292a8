// Tells a robot's bare CSV from a tracker's table of numbers.

export const cellsOf = (line: string): number[] =>
  line
    .trimEnd()
    .replace(/[,;]$/, '')
    .split(/[,;\t]/)
    .map((cell) => Number(cell.replaceAll('"', '').trim() || NaN));

const QUATERNION_AT = 3;
const ROWS_SEEN = 10;
/** How far from 1 a quaternion's length may be, when it was written with three decimals. */
const ROUNDING = 2e-3;

/** A robot has one quaternion, after three numbers. A tracker that gives rotations has one for each joint. */
export function isBareCsv(opening: string): boolean {
  const lines = opening.split(/[\r\n]+/, ROWS_SEEN + 1);
  const rows = lines.slice(0, Math.max(1, lines.length - 1)).map(cellsOf);
  const isQuaternion = (at: number): boolean =>
    rows.every((row) => Math.abs(Math.hypot(...row.slice(at, at + 4)) - 1) < ROUNDING);
  const [first] = rows;
  return (
    first.length > QUATERNION_AT + 4 &&
    first.every(Number.isFinite) &&
    isQuaternion(QUATERNION_AT) &&
    // A tracker's confidence of 1 beside a hip at the origin looks like one too, as a robot that is upside down.
    first[QUATERNION_AT] !== 1 &&
    ![7, 8].some((width) => first.length % width === 0 && isQuaternion(QUATERNION_AT + width))
  );
}
