const SPACE = 32;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const SEMICOLON = 59;
const E = 101;
const LOWER_CASE = 32;
const MOST_DIGITS = 23;
const POWERS_OF_TEN = Float64Array.from({ length: 64 }, (_, power) => Number(`1e${power}`));
/** How C, Python and Visual C++ print a value that a tracker did not have. */
const NOT_A_NUMBER = /^[-+]?(nan(\(\w*\))?|inf(inity)?|1\.#\w+)$/i;

const isDigit = (code: number): boolean => code >= ZERO && code <= ZERO + 9;

/** Whether a line holds more than spaces, control characters and separators. */
export const isRow = (line: string): boolean => /[!-+\--:<-\uffff]/.test(line);

/** Reads the numbers of a row of motion, much faster than splitting it would. */
export class RowScanner {
  readonly values: Float64Array;
  /** The word at which the last scan gave up, if it did. */
  badWord: string | undefined;
  /** Besides white space and semicolons. */
  private readonly separator: number;
  private bytes = Buffer.alloc(0);

  /** `example` is a row of the file. Commas are decimal ones, unless they part the numbers there. */
  constructor(width: number, example = '') {
    this.values = new Float64Array(width);
    this.separator = /,\s|\.\d*,|,[-+\d]*[.,]/.test(example) ? COMMA : SEMICOLON;
  }

  /** Fills `values` from index `count` on. Returns the new count, which may be more than fit. */
  scan(text: string, count = 0): number {
    const { values, separator } = this;
    // Bytes are read twice as fast as the characters of a string's slice.
    if (this.bytes.length < 3 * text.length) this.bytes = Buffer.allocUnsafe(4 * text.length);
    const row = this.bytes;
    const end = row.write(text);
    this.badWord = undefined;
    for (let at = 0; at < end; at++) {
      let code = row[at];
      if (code <= SPACE || code === SEMICOLON || code === separator) continue;
      const start = at;
      const sign = code === MINUS ? -1 : 1;
      if (code === MINUS || code === PLUS) at++;
      const first = at;
      let whole = 0;
      while (at < end && (code = row[at] - ZERO) >= 0 && code <= 9) {
        whole = whole * 10 + code;
        at++;
      }
      let digits = at - first;
      let decimals = 0;
      if (at < end && (row[at] === POINT || (row[at] === COMMA && separator !== COMMA))) {
        while (++at < end && (code = row[at] - ZERO) >= 0 && code <= 9) {
          whole = whole * 10 + code;
          decimals++;
        }
        digits += decimals;
      }
      if (at + 2 < end && (row[at] | LOWER_CASE) === E && row[at + 1] === MINUS && isDigit(row[at + 2])) {
        let exponent = 0;
        for (at += 2; at < end && isDigit(row[at]); at++) exponent = exponent * 10 + row[at] - ZERO;
        decimals += exponent;
      }
      const plainEnd = at;
      while (at < end && (code = row[at]) > SPACE && code !== SEMICOLON && code !== separator) at++;
      const isPlain = at === plainEnd && digits > 0 && digits < MOST_DIGITS && decimals < POWERS_OF_TEN.length;
      const value = isPlain
        ? (sign * whole) / POWERS_OF_TEN[decimals]
        : this.readUnusual(row.toString('utf8', start, at));
      if (!isPlain && this.badWord !== undefined) return count;
      if (count < values.length) values[count] = value;
      count++;
    }
    return count;
  }

  /** A positive exponent, a great many digits, or no number at all. */
  private readUnusual(word: string): number {
    const value = Number(word.replace(',', '.'));
    if (Number.isFinite(value)) return value;
    if (!NOT_A_NUMBER.test(word.replace(',', '.'))) this.badWord = word.slice(0, 40);
    return NaN;
  }
}
