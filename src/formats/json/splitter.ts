import { LIMITS } from '../../limits.js';

export interface Piece {
  readonly text: string;
  readonly line: number;
  /** Of a member that stands beside the frames, and of one that is a frame. */
  readonly key?: string;
  readonly name?: string;
}

/** Members of the outer object that list the frames, and that are one frame each. */
const FRAME_LIST =
  /^(\w*frames|frame_?(data|list)|data|recording|records|samples|sequence|motion|poses|results|messages)$/i;
const ONE_FRAME = /^((frame|time|t|image|img)[ _-]?)?\d[\d .:_+TZ-]*(\.(jpe?g|png))?$/i;

const MOST_MEMBERS = 10_000;

const IN_STRING = /["\\]/g;
const IN_VALUE = /["[\]{}]/g;
const AFTER_SCALAR = /[\s,\]}]/g;
const NOT_SPACE = /\S/g;

/**
 * Cuts a JSON document, given in pieces, into the items of its outer array, or the members of its outer object and
 * the items of its list of frames. An outer object without frames is one piece. JSON.parse checks the pieces.
 */
export class Splitter {
  line = 1;
  /** The closing brackets of the outer value and of its list of frames. */
  private readonly closers: string[] = [];
  private text = '';
  private at = 0;
  private counted = 0;
  /** The value that is being scanned. What came `before` this text is kept apart, or each search would copy it. */
  private value: { before: string; start: number; line: number; depth: number; inString: boolean } | undefined;
  private key: string | undefined;
  private members: Piece[] = [];
  private hasFrames = false;

  constructor(private readonly fault: (line: number, why: string) => Error) {}

  get isOpen(): boolean {
    return this.closers.length > 0;
  }

  add(more: string): Piece[] {
    const pieces: Piece[] = [];
    this.text = more;
    while (this.value ? this.scanValue(this.value, pieces) : this.step(pieces));
    const { text, value } = this;
    this.lineAt(text.length);
    // A backslash at the very end leaves `at` one past it.
    [this.at, this.counted] = [this.at - text.length, 0];
    if (!value) return pieces;
    [value.before, value.start] = [value.before + text.slice(value.start), 0];
    if (value.before.length > LIMITS.lineLength)
      throw this.fault(value.line, `one value or frame is over the limit of ${LIMITS.lineLength} characters`);
    return pieces;
  }

  private lineAt(offset: number): number {
    const passed = this.text.slice(this.counted, offset);
    for (let at = passed.indexOf('\n'); at >= 0; at = passed.indexOf('\n', at + 1)) this.line++;
    this.counted = offset;
    return this.line;
  }

  /** Moves past the next match and returns it, or moves to the end of the text. */
  private find(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.test(this.text);
    this.at = found ? pattern.lastIndex : Math.max(this.at, this.text.length);
    return found ? this.text[this.at - 1] : undefined;
  }

  /** Reads what stands between values. Returns false at the end of the text. */
  private step(pieces: Piece[]): boolean {
    const next = this.find(NOT_SPACE);
    if (next === undefined) return false;
    const opensList = this.closers.length === 1 && this.key !== undefined && next === '[' && FRAME_LIST.test(this.key);
    if (next === ',' || next === ':') return true;
    if (next === this.closers.at(-1)) {
      this.closers.pop();
      if (next === '}') this.closeObject(pieces);
    } else if (opensList || (!this.isOpen && '[{'.includes(next))) {
      this.closers.push(next === '[' ? ']' : '}');
      this.key = undefined;
      this.hasFrames = opensList;
      pieces.push(...this.members.splice(0));
    } else if (
      !this.isOpen ||
      ']}'.includes(next) ||
      (this.closers.at(-1) === '}' && this.key === undefined && next !== '"')
    ) {
      throw this.fault(this.lineAt(this.at), `unexpected ${next}`);
    } else {
      const [start, depth] = [this.at - 1, Number('[{'.includes(next))];
      this.value = { before: '', start, line: this.lineAt(start), depth, inString: next === '"' };
    }
    return true;
  }

  private scanValue(value: NonNullable<Splitter['value']>, pieces: Piece[]): boolean {
    if (value.depth === 0 && !value.inString) {
      if (this.find(AFTER_SCALAR) === undefined) return false;
      this.at--;
    }
    while (value.depth > 0 || value.inString) {
      const next = this.find(value.inString ? IN_STRING : IN_VALUE);
      if (next === undefined) return false;
      if (next === '\\') this.at++;
      else if (next === '"') value.inString = !value.inString;
      else value.depth += next === '[' || next === '{' ? 1 : -1;
      if (value.depth > LIMITS.nestingDepth)
        throw this.fault(this.lineAt(this.at), `it nests deeper than the limit of ${LIMITS.nestingDepth}`);
    }
    this.value = undefined;
    this.take({ text: value.before + this.text.slice(value.start, this.at), line: value.line }, pieces);
    return true;
  }

  private take(piece: Piece, pieces: Piece[]): void {
    const { key } = this;
    this.key = undefined;
    if (this.closers.at(-1) === ']') pieces.push(piece);
    else if (key === undefined) this.key = piece.text.slice(1, -1);
    else if (ONE_FRAME.test(key)) {
      this.hasFrames = true;
      pieces.push(...this.members.splice(0), { ...piece, name: key });
    } else if (this.hasFrames) pieces.push({ ...piece, key });
    else if (this.members.push({ ...piece, key }) > MOST_MEMBERS)
      throw this.fault(piece.line, 'it has no list of frames');
  }

  private closeObject(pieces: Piece[]): void {
    const members = this.members.splice(0);
    if (this.hasFrames) return;
    const text = `{${members.map((member) => `"${member.key}":${member.text}`).join()}}`;
    pieces.push({ text, line: members.at(0)?.line ?? this.line });
  }
}
