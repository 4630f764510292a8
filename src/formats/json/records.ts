// Splits JSON or JSON Lines into the values that are frames, without holding the file.
import { InputError, messageOf } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import type { ByteSource } from '../bytes.js';
import type { Warn } from '../../recognise/points/context.js';
import { peekText, streamLines, streamText } from '../text.js';
import { Splitter, type Piece } from './splitter.js';

export interface JsonRecord {
  readonly line: number;
  /** Rises from each record to the next, even within a line. */
  readonly mark: number;
  readonly value: unknown;
  /** Set for a member of the outer object that stands beside the frames, such as "joint_names". */
  readonly key?: string;
}

/** Reads a file's records in batches, from the one at `mark` on. */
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
  const read = ({ text, line, key }: Piece): JsonRecord | [] => {
    try {
      return ++mark < from ? [] : { line, mark, key, value: parse(text) };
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
