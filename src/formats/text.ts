import { Gunzip } from 'fflate';
import { InputError, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import { readWhole, startsWith, type ByteSource } from './bytes.js';

const PIECE_BYTES = 1 << 18;
/** Small, because a gzipped piece can unpack to a thousand times its size. */
const GZIP_PIECE_BYTES = 1 << 14;

function encodingOf(head: Uint8Array): string {
  if (startsWith(head, '\xff\xfe') || (head[0] > 0 && head[1] === 0 && head[2] > 0 && head[3] === 0)) return 'utf-16le';
  if (startsWith(head, '\xfe\xff') || (head[0] === 0 && head[1] > 0 && head[2] === 0 && head[3] > 0)) return 'utf-16be';
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(head, { stream: true });
    return 'utf-8';
  } catch {
    return 'windows-1252';
  }
}

/** A small text file, whole, with its line ends as \n. It may be UTF-8, UTF-16 or Windows-1252. */
export async function readText(source: ByteSource, limit?: number): Promise<string> {
  const bytes = await readWhole(source, limit);
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, '\n');
}

async function* unpackedPieces(source: ByteSource): AsyncGenerator<Uint8Array> {
  const gzipped = startsWith(await source.read(0, 2), '\x1f\x8b');
  const ready: Uint8Array[] = [];
  const gunzip = new Gunzip((piece) => ready.push(piece));
  const step = gzipped ? GZIP_PIECE_BYTES : PIECE_BYTES;
  let unpacked = 0;
  for (let offset = 0; offset < source.size; offset += step) {
    const piece = await source.read(offset, step);
    try {
      // The end is never announced, so a file that was cut short gives all that it holds.
      if (gzipped) gunzip.push(piece);
      else ready.push(piece);
    } catch (error) {
      const cause = `its gzip data is damaged (${messageOf(error)})`;
      throw new InputError({ file: source.name, place: `near byte ${offset}`, cause, remedy: 'Copy it again.' });
    }
    for (const bytes of ready.splice(0)) {
      unpacked += bytes.length;
      if (unpacked > Math.max(LIMITS.xmlBytes, (offset + step) * LIMITS.gzipRatio)) {
        const cause = `it unpacks to more than ${LIMITS.gzipRatio} times its size`;
        throw new InputError({ file: source.name, cause, remedy: 'If it is a real recording, unpack it first.' });
      }
      if (bytes.length > 0) yield bytes;
    }
  }
}

/** A text file of any size in pieces, gunzipped if need be, and decoded as `readText` does. */
export async function* streamText(source: ByteSource): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of unpackedPieces(source)) {
    decoder ??= new TextDecoder(encodingOf(bytes));
    yield decoder.decode(bytes, { stream: true });
  }
}

/**
 * Whole lines without their ends, empty ones too. They come in batches, which spares an `await` a line. A last line that
 * has no end comes alone, just after a call of `onUnended`.
 */
export async function* streamLines(source: ByteSource, onUnended?: () => void): AsyncGenerator<string[]> {
  let unfinished = '';
  let afterReturn = false;
  for await (const piece of streamText(source)) {
    const text: string = afterReturn && piece.startsWith('\n') ? piece.slice(1) : piece;
    afterReturn = text.endsWith('\r');
    const lines = text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (unfinished.length > LIMITS.lineLength) {
      const cause = `a line is longer than the limit of ${LIMITS.lineLength} characters`;
      throw new InputError({ file: source.name, cause, remedy: 'Check that it is the right file.' });
    }
    if (lines.length > 0) yield lines;
  }
  if (!unfinished) return;
  onUnended?.();
  yield [unfinished];
}

/** The opening of a text file, for recognising it. */
export async function peekText(source: ByteSource): Promise<string> {
  for await (const piece of unpackedPieces(source)) {
    const head = piece.subarray(0, 1 << 16);
    return new TextDecoder(encodingOf(head)).decode(head, { stream: true });
  }
  return '';
}
