import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { startsWith, type ByteSource } from '../bytes.js';
import { streamLines } from '../text.js';

const PIECE_BYTES = 1 << 20;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** Whether a file's bytes can be split into lines as they are: it is neither gzipped nor UTF-16. */
function isPlain(head: Uint8Array): boolean {
  return !startsWith(head, '\x1f\x8b') && !head.subarray(0, 512).includes(0);
}

/** Adds each line that ends in LF, CRLF or CR to `lines`. Returns where the rest starts. */
function splitLines(lines: Uint8Array[], piece: Uint8Array): number {
  const searchable = Buffer.from(piece.buffer, piece.byteOffset, piece.length);
  const next = (byte: number, from: number): number => {
    const at = searchable.indexOf(byte, from);
    return at < 0 ? Infinity : at;
  };
  let [start, feed, carriage] = [0, -1, -1];
  for (;;) {
    if (feed < start) feed = next(LINE_FEED, start);
    if (carriage < start) carriage = next(CARRIAGE_RETURN, start);
    const end = Math.min(feed, carriage);
    // A CR at the very end may have its LF in the next piece.
    if (end === Infinity || (end === carriage && end === piece.length - 1)) return start;
    lines.push(piece.subarray(start, end));
    start = (feed === end + 1 ? feed : end) + 1;
  }
}

/**
 * A file's lines in batches, as bytes in which ASCII stands for itself. Decoding rows of numbers as text would take as
 * long as reading them. `onUnended` is called if the last line has no end.
 */
export async function* streamByteLines(source: ByteSource, onUnended?: () => void): AsyncGenerator<Uint8Array[]> {
  let length = PIECE_BYTES;
  for (let offset = 0; offset < source.size;) {
    const piece = await source.read(offset, length);
    if (offset === 0 && !isPlain(piece)) {
      const encoder = new TextEncoder();
      for await (const lines of streamLines(source, onUnended)) yield lines.map((line) => encoder.encode(line));
      return;
    }
    const lines: Uint8Array[] = [];
    const start = splitLines(lines, piece);
    const isLast = piece.length < length || offset + length >= source.size;
    if (isLast && start < piece.length) {
      lines.push(piece.subarray(start));
      onUnended?.();
    }
    yield lines;
    if (isLast) return;
    if (start === 0) length *= 2;
    if (length > LIMITS.lineLength) {
      const cause = `a line is longer than the limit of ${LIMITS.lineLength} characters`;
      throw new InputError({ file: source.name, cause, remedy: 'Check that it is the right file.' });
    }
    offset += start;
  }
}

const UTF_8 = new TextDecoder();

/** Bytes that start most Japanese characters in Shift JIS, and no letter of a Western name. */
const isJapanese = (byte: number): boolean => byte > 0x80 && byte < 0xa0;

/** A line as text: UTF-8, or else Shift JIS, in which MikuMikuDance names its joints, or Windows-1252. */
export function textOf(line: Uint8Array): string {
  const text = UTF_8.decode(line);
  if (!text.includes('\ufffd')) return text;
  return new TextDecoder(line.some(isJapanese) ? 'shift_jis' : 'windows-1252').decode(line);
}
