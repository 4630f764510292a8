import { InputError } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';

/** A stretch of the text: from `start` up to, but without, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
/** A name, a keyword or a number. Bytes above 127 are parts of UTF-8 names. */
const WORD = /[\w:.+\-\x80-\xff]+/y;
/** Whatever can open or close something. Long arrays of numbers are passed over with this. */
const STRUCTURE = /[()[\]{}"'@<#/]/g;
const LINE_END = /[\r\n]/g;

/** Steps through USD text, which is held one character a byte, so that what is not edited survives exactly. */
export class Scanner {
  constructor(
    readonly file: string,
    readonly text: string,
    public at = 0,
  ) {}

  fault(cause: string, at = this.at, remedy = 'Check the file with usdcat, or export it again.'): InputError {
    let line = 1;
    for (let end = this.text.indexOf('\n'); end >= 0 && end < at; end = this.text.indexOf('\n', end + 1)) line++;
    return new InputError({ file: this.file, place: `line ${line}`, cause, remedy });
  }

  /** The next character that is neither space nor comment; empty at the end. */
  peek(): string {
    for (;;) {
      while (this.text.charCodeAt(this.at) <= 32) this.at++;
      if (!this.skipComment()) return this.text.charAt(this.at);
    }
  }

  accept(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  expect(character: string): void {
    if (!this.accept(character)) throw this.unexpected(`"${character}"`);
  }

  unexpected(wanted: string): InputError {
    const found = this.peek() === '' ? 'the file ends' : `there is ${JSON.stringify(this.peek())}`;
    return this.fault(`${found} where ${wanted} should be`);
  }

  word(): string {
    this.peek();
    WORD.lastIndex = this.at;
    const word = WORD.exec(this.text)?.[0];
    if (word === undefined) throw this.unexpected('a name or a value');
    this.at += word.length;
    return word;
  }

  /** Passes over one value of any kind: a word, a string, a path, or brackets with all that they hold. */
  value(): Span {
    const first = this.peek();
    const start = this.at;
    if (first in CLOSERS) this.skipBrackets();
    else if (!this.skipQuoted()) this.word();
    return { start, end: this.at };
  }

  /** What lies between the quotes of a string, or the angle brackets of a path. */
  inside({ start, end }: Span): Span {
    const marks = end - start >= 6 && /^("""|''')/.test(this.text.slice(start, start + 3)) ? 3 : 1;
    return { start: start + marks, end: end - marks };
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The elements of an array. Leaves the scanner after it. */
  *elements(array: Span): Generator<Span> {
    this.at = array.start + 1;
    while (!this.accept(']')) {
      yield this.value();
      if (this.peek() !== ']') this.expect(',');
    }
  }

  private skipComment(): boolean {
    const { text, at } = this;
    if (text.startsWith('/*', at)) {
      const end = text.indexOf('*/', at + 2);
      if (end < 0) throw this.fault('a comment is never closed');
      this.at = end + 2;
    } else if (text[at] === '#' || text.startsWith('//', at)) {
      LINE_END.lastIndex = at;
      this.at = LINE_END.exec(text)?.index ?? text.length;
    }
    return this.at > at;
  }

  private skipQuoted(): boolean {
    const { text, at: start } = this;
    const mark = text[start];
    if (mark !== '"' && mark !== "'" && mark !== '@' && mark !== '<') return false;
    const closer = mark === '<' ? '>' : text.startsWith(mark.repeat(3), start) ? mark.repeat(3) : mark;
    // A backslash in a plain asset path is a Windows separator, not an escape.
    const escapes = closer !== '@' && closer !== '>';
    for (let at = start + closer.length; at < text.length; at++) {
      if (text.startsWith(closer, at)) {
        this.at = at + closer.length;
        return true;
      }
      if (escapes && text[at] === '\\') at++;
      else if (text[at] === '\n' && closer.length === 1) break;
    }
    throw this.fault(`the ${mark} there is never closed`);
  }

  private skipBrackets(): void {
    const open: number[] = [];
    do {
      STRUCTURE.lastIndex = this.at;
      if (!STRUCTURE.test(this.text)) throw this.fault('a bracket is never closed', open.at(-1));
      this.at = STRUCTURE.lastIndex - 1;
      const character = this.text[this.at];
      if (character in CLOSERS) {
        if (open.push(this.at++) > LIMITS.nestingDepth) throw this.tooDeep();
      } else if (')]}'.includes(character)) {
        const closer = CLOSERS[this.text[open.pop() ?? 0]];
        if (character !== closer) throw this.unexpected(`"${closer}"`);
        this.at++;
      } else if (!this.skipQuoted() && !this.skipComment()) {
        this.at++;
      }
    } while (open.length > 0);
  }

  tooDeep(): InputError {
    return this.fault(`it is nested deeper than the limit of ${LIMITS.nestingDepth}`, this.at, 'Flatten it.');
  }
}
