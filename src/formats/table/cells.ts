// From a line of text to its cells, and from a cell to its number. A CSV parser would not do: the same code must split
// runs of spaces, and cells that hold a whole joint.
import { stateNamed } from '../../recognise/points/confidence.js';

export interface Dialect {
  /** A space stands for any run of white space. */
  readonly separator: ',' | ';' | '\t' | '|' | ' ';
  readonly decimalComma: boolean;
  /** Whether a cell can hold several numbers, as in "0.1 0.2 0.3;0.4 0.5 0.6" or "(0.1, 0.2, 0.3)". */
  readonly packed: boolean;
  /** Whether the mark that is not the decimal one parts thousands, so that even "2.695" is a whole number. */
  readonly grouped?: boolean;
}

/** By the mark that parts the thousands. */
const GROUPED = { '.': /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/, ',': /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/ };
/** Accountants write "(0.5)" or "0.5-". */
const NEGATIVE = /^\(([\d.,]+)\)$|^([\d.,]+)-$/;

function withoutGroups(text: string, decimalComma: boolean): string {
  const mark = decimalComma ? '.' : ',';
  return GROUPED[mark].test(text) ? text.replaceAll(mark, '') : text;
}

/** NaN for an empty cell and for text. */
export function numberIn(cell: string, decimalComma: boolean): number {
  if (cell === '') return NaN;
  const plain = Number(decimalComma ? cell.replace(',', '.') : cell);
  if (!Number.isNaN(plain)) return plain;
  const text = cell
    .replace(/[\s\u2019']/g, '')
    .replace('\u2212', '-')
    .replace(NEGATIVE, '-$1$2');
  const digits = text.includes(',') ? withoutGroups(text, decimalComma) : text;
  return digits === '' ? NaN : Number(decimalComma ? digits.replace(',', '.') : digits);
}

/** A confidence, or a tracking state as a number or a word. */
export function stateIn(cell: string, decimalComma: boolean): number {
  const number = numberIn(cell, decimalComma);
  return Number.isNaN(number) ? stateNamed(cell) : number;
}

/** Whether a cell says that it has no value. */
export function isMissing(cell: string): boolean {
  return /^([-+]?(nan(\(ind\))?|inf(inity)?|∞|1\.#(ind|inf|qnan)0*)|#?n\/?a|null|none|[-?]|)$/i.test(cell);
}

function splitQuoted(line: string, separator: string): string[] {
  const cells = [''];
  let quoted = false;
  for (const character of line) {
    if (character === '"') quoted = !quoted;
    else if (quoted || !(separator === ' ' ? /\s/.test(character) : character === separator))
      cells[cells.length - 1] += character;
    else if (separator !== ' ' || cells.at(-1) !== '') cells.push('');
  }
  return cells;
}

function unpack(cell: string, decimalComma: boolean): string[] {
  const parts = cell
    .replace(/[()[\]{}<>]/g, ' ')
    .trim()
    .split(decimalComma ? /\s+/ : /\s*,\s*|\s+/);
  return parts.every((part) => isMissing(part) || !Number.isNaN(stateIn(part, decimalComma))) ? parts : [cell];
}

export function splitCells(line: string, { separator, decimalComma, packed, grouped }: Dialect): string[] {
  const text = separator === ' ' ? line.trim() : line;
  const cells = text.includes('"') ? splitQuoted(text, separator) : text.split(separator === ' ' ? /\s+/ : separator);
  if (separator !== ' ') for (let index = 0; index < cells.length; index++) cells[index] = cells[index].trim();
  const parts = packed ? cells.flatMap((cell) => unpack(cell, decimalComma)) : cells;
  return grouped ? parts.map((cell) => withoutGroups(cell, decimalComma)) : parts;
}

/** How much of a line is looked at. */
const HEAD_LENGTH = 600;

/** The dialect that finds the most numbers, and the least else, in some lines. */
export function findDialect(lines: readonly string[]): Dialect {
  const heads = lines.map((line) => line.slice(0, HEAD_LENGTH));
  let best: Dialect = { separator: ' ', decimalComma: false, packed: false };
  let most = -Infinity;
  for (const separator of [';', '\t', '|', ',', ' '] as const) {
    if (separator !== ' ' && !heads.some((line) => line.includes(separator))) continue;
    for (const packed of [false, true]) {
      for (const decimalComma of [false, true]) {
        if (decimalComma && !heads.some((line) => /\d,\d/.test(line))) continue;
        const dialect = { separator, decimalComma, packed };
        const cells = heads.flatMap((line) => splitCells(line, dialect));
        // One cell such as "1 234 567" is a number with its digits in groups, not several.
        const score = cells.reduce((sum, cell) => sum + worthOf(cell, decimalComma), 0) * (packed ? 0.75 : 1);
        if (score > most) [best, most] = [dialect, score];
      }
    }
  }
  // The last cell of a head may be cut.
  const numbers = heads.flatMap((line) => splitCells(line, best).slice(0, line.length < HEAD_LENGTH ? undefined : -1));
  for (const mark of ['.', ','] as const) {
    const marked = numbers.filter((cell) => cell.includes(mark) && /^[-+]?[\d.,]+$/.test(cell));
    if (marked.length >= 3 && marked.every((cell) => GROUPED[mark].test(cell)))
      return { ...best, decimalComma: mark === '.', grouped: true };
  }
  return best;
}

/** Fractions count most, so that "0,5;1,5" is two numbers and not four. */
function worthOf(cell: string, decimalComma: boolean): number {
  if (Number.isNaN(numberIn(cell, decimalComma))) return 0;
  if (/\d\s+\d/.test(cell) && !/^[-+]?\d{1,3}(\s\d{3})+[.,]/.test(cell)) return 0;
  return cell.includes(decimalComma ? ',' : '.') ? 3 : 1;
}
