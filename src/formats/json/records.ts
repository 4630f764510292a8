// Splits JSON or JSON Lines into the values that are frames, without holding the file.
import { InputError, messageOf } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import type { ByteSource } from '../bytes.js';
import type { Warn } from '../../recognise/points/context.js';
import type { Entry } from '../../recognise/points/series.js';
import { peekText, streamLines, streamText } from '../text.js';
import { Splitter, type Piece } from './splitter.js';

export interface JsonRecord extends Entry {
  readonly line: number;
  /** Set for a member of the outer object that stands beside the frames, such as "joint_names". */
  readonly key?: string;
}

/** Reads a file's records in batches, from the one at `mark` on. Those beside the frames always come. */
export type Records = (warn: Warn, mark?: number) => AsyncIterable<readonly JsonRecord[]>;

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Python writes these for a joint that it lacks.
    return JSON.parse(text.replace(/(?<=[\s,:[])-?(NaN|Infinity)(?=[\s,\]}])/g, 'null'));
  }
}

function damaged(file: string, line: number, why: string): InputError {
  const cause = `it is not valid JSON (${why.slice(0, 120)})`;
  return new InputError({ file, place: `line ${line}`, cause, remedy: 'Correct it there, or export it again.' });
}

async function isJsonLines(source: ByteSource): Promise<boolean> {
  const [first, second] = (await peekText(source, LIMITS.messageBytes)).trimStart().split(/[\r\n]\s*/, 2);
  try {
    return /^[[{n]/.test(second ?? '') && parse(first) !== undefined;
  } catch {
    return false;
  }
}

async function* lineRecords(source: ByteSource, warn: Warn, from = 0): AsyncGenerator<JsonRecord[]> {
  let line = 0;
  // A fault in the last line is only the place where the file was cut.
  let fault: { line: number; why: string } | undefined;
  for await (const texts of streamLines(source)) {
    const batch: JsonRecord[] = [];
    for (const text of texts) {
      if (++line < from || !/\S/.test(text)) continue;
      if (fault) throw damaged(source.name, fault.line, fault.why);
      try {
        batch.push({ line, mark: line, value: parse(text) });
      } catch (error) {
        fault = { line, why: messageOf(error) };
      }
    }
    yield batch;
  }
  if (fault) warn(`it is cut short in line ${fault.line}, and plays up to there`);
}

async function* documentRecords(source: ByteSource, warn: Warn, from = 0): AsyncGenerator<JsonRecord[]> {
  const splitter = new Splitter((line, why) => damaged(source.name, line, why));
  let mark = 0;
  const read = ({ text, line, key, name }: Piece): JsonRecord | [] => {
    try {
      return ++mark < from && key === undefined ? [] : { line, mark, key, name, value: parse(text) };
    } catch (error) {
      throw damaged(source.name, line, `in the value that starts here: ${messageOf(error)}`);
    }
  };
  for await (const text of streamText(source)) yield splitter.add(text).flatMap(read);
  if (splitter.isOpen) warn(`it is cut short in line ${splitter.line}, and plays up to there`);
}

export async function openRecords(source: ByteSource): Promise<Records> {
  const read = (await isJsonLines(source)) ? lineRecords : documentRecords;
  return (warn, mark) => read(source, warn, mark);
}

/** Text that was cut, up to its last closing bracket, with the brackets that are then still open closed. */
function closed(text: string): string {
  const closers: string[] = [];
  let [end, rest] = [0, ''];
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]/g)) {
    if (token === '[' || token === '{') closers.unshift(token === '[' ? ']' : '}');
    else if (token[0] !== '"') [, end, rest] = [closers.shift(), index + 1, closers.join('')];
  }
  return text.slice(0, end) + rest;
}

/** The file as one value. Undefined if it is several, or too large to hold. */
export async function readDocument(source: ByteSource, isCut: boolean): Promise<unknown> {
  const text = await peekText(source, LIMITS.chunkBytes);
  try {
    return parse(isCut ? closed(text) : text);
  } catch {
    return undefined;
  }
}
