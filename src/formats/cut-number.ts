// A file that was cut inside its very last number still has whole rows. Only the way that number is written tells.
import { least } from '../math/lists.js';

const fractionOf = (cell: string): string | undefined => /[.,]([^.,]*)$/.exec(cell)?.[1];
const isBlank = (cell: string): boolean => !/[1-9]/.test(cell);

/** Rows that it takes to know how a column is written, unless its zeros show that it is padded. */
const ENOUGH = 8;

/**
 * Whether `last`, the final cell of a file that lacks its last line end, is shorter than the writer would have made it.
 * `column` is the cells above it.
 */
export function isCutNumber(last: string, column: readonly string[]): boolean {
  if (column.includes(last) || !/^[-+\d.,e]*$/i.test(last)) return false;
  const numbers = column.filter((cell) => !isBlank(cell) && /^[-+\d.,e]+$/i.test(cell));
  if (numbers.length === 0) return false;
  const lengths = numbers.map((cell) => fractionOf(cell)?.length ?? 0);
  const shortest = least(lengths);
  const missing = shortest - (fractionOf(last)?.length ?? 0);
  const isFixed = lengths.every((length) => length === shortest);
  if (isFixed && shortest > 0 && numbers.some((cell) => /0(e|$)/i.test(cell))) return missing > 0;
  if (numbers.length < ENOUGH) return false;
  // A writer that drops trailing zeros is one digit short in every tenth number.
  if (shortest > 0) return missing > 1;
  return isFixed && numbers.every((cell) => Math.abs(Number(cell)) > Math.max(99, 5 * Math.abs(Number(last) || 0)));
}
