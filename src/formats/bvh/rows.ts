const [TAB, SPACE, PLUS, COMMA, MINUS, POINT, ZERO, SEMICOLON] = Array.from('\t +,-.0;', (sign) => sign.charCodeAt(0));
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => 10 ** power);
/** How C, Python and Visual C++ print a value that a tracker did not have. */
const NOT_A_NUMBER = /^[-+]?(nan(\(\w*\))?|inf(inity)?|1\.#\w+)$/i;

/** Reads the numbers of a row of motion, much faster than splitting it would. */
export class RowScanner {
  readonly values: Float64Array;
  /** The word at which the last scan gave up, if it did. */
  badWord: string | undefined;
  private readonly point: number;
  private readonly separator: number;

  /** `example` is a row of the file. Its commas are decimal ones if it has no points and something else parts it. */
  constructor(width: number, example: string) {
    this.values = new Float64Array(width);
    const decimalCommas = !example.includes('.') && /\d[\s;]+[-+\d]/.test(example) && /\d,\d/.test(example);
    this.point = decimalCommas || (!example.includes(',') && !example.includes('.')) ? COMMA : POINT;
    this.separator = this.point === COMMA ? SEMICOLON : COMMA;
  }

  /** Fills `values` from index `count` on. Returns the new count, which may be more than fit. */
  scan(row: string, count = 0): number {
    const { values, point } = this;
    const end = row.length;
    this.badWord = undefined;
    for (let at = 0; at < end; at++) {
      let code = row.charCodeAt(at);
      if (this.separates(code)) continue;
      const start = at;
      const sign = code === MINUS ? -1 : 1;
      if (code === MINUS || code === PLUS) at++;
      let digits = 0;
      let whole = 0;
      let pointAt = -1;
      for (; at < end; at++) {
        code = row.charCodeAt(at);
        if (code >= ZERO && code <= ZERO + 9) {
          whole = whole * 10 + (code - ZERO);
          digits++;
        } else if ((code === POINT || code === point) && pointAt < 0) pointAt = digits;
        else break;
      }
      let value = (sign * whole) / POWERS_OF_TEN[pointAt < 0 || digits > 22 ? 0 : digits - pointAt];
      if (digits === 0 || digits > 22 || (at < end && !this.separates(code))) {
        while (at < end && !this.separates(row.charCodeAt(at))) at++;
        value = this.readUnusual(row.slice(start, at));
        if (this.badWord !== undefined) return count;
      }
      if (count < values.length) values[count] = value;
      count++;
    }
    return count;
  }

  private separates(code: number): boolean {
    return code === SPACE || code === TAB || code === SEMICOLON || code === this.separator;
  }

  private readUnusual(word: string): number {
    const value = Number(word.replace(',', '.'));
    if (Number.isFinite(value)) return value;
    if (!NOT_A_NUMBER.test(word)) this.badWord = word;
    return NaN;
  }
}
