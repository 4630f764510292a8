import { isAscii } from 'node:buffer';
import { createRequire } from 'node:module';
import { pipeline } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { constants, createGunzip } from 'node:zlib';
import { codeOf, InputError, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import { readWhole, startsWith, type ByteSource } from './bytes.js';

const PIECE_BYTES = 1 << 20;
/** Characters in a batch of lines. What is parsed from it then dies young, which keeps the heap small. */
const BATCH_LENGTH = 1 << 14;
/** MikuMikuDance names its joints in cp932, which is Shift JIS. */
const detectEncodings = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'windows-1252', 'cp932'];
const require = createRequire(import.meta.url);

/** The one place where bytes become text. Plain ASCII spares the tenth of a second that the detector takes to load. */
function decoderFor(head: Uint8Array): { write(bytes: Uint8Array): string } {
  // The detector sees no text in UTF-16 digits without a byte-order mark, nor in a file that a crash filled up with NULs.
  const plain = head[0] === 0 || head[1] === 0 ? 'utf-16' : 'utf-8';
  if (plain === 'utf-8' && isAscii(head)) return new StringDecoder();
  const { detect } = require('jschardet') as typeof import('jschardet');
  return (require('iconv-lite') as typeof import('iconv-lite')).getDecoder(
    detect(head, { detectEncodings }).encoding ?? plain,
  );
}

/** A small text file, whole, with its line ends as \n. */
export async function readText(source: ByteSource, limit?: number): Promise<string> {
  const bytes = await readWhole(source, limit);
  return decoderFor(bytes).write(bytes).replace(/\r\n?/g, '\n');
}

async function* piecesOf(source: ByteSource): AsyncGenerator<Uint8Array> {
  for (let offset = 0; offset < source.size; offset += PIECE_BYTES) yield await source.read(offset, PIECE_BYTES);
}

async function* gunzipped(source: ByteSource): AsyncGenerator<Uint8Array> {
  // With this flush, a file that was cut short gives all that it holds.
  const gunzip = createGunzip({ chunkSize: PIECE_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
  let unpacked = 0;
  try {
    for await (const piece of pipeline(piecesOf(source), gunzip, () => {}) as AsyncIterable<Uint8Array>) {
      if ((unpacked += piece.length) > Math.max(LIMITS.xmlBytes, source.size * LIMITS.gzipRatio)) {
        const cause = `it unpacks to more than ${LIMITS.gzipRatio} times its size`;
        throw new InputError({ file: source.name, cause, remedy: 'If it is a real recording, unpack it first.' });
      }
      yield piece;
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith('Z_')) throw error;
    const cause = `its gzip data is damaged (${messageOf(error)})`;
    throw new InputError({ file: source.name, cause, remedy: 'Copy it again.' });
  }
}

/** A text file of any size in pieces, gunzipped if need be. */
export async function* streamText(source: ByteSource): AsyncGenerator<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  const pieces = startsWith(await source.read(0, 2), '\x1f\x8b') ? gunzipped(source) : piecesOf(source);
  for await (const bytes of pieces) {
    decoder ??= decoderFor(bytes);
    for (let at = 0; at < bytes.length; at += BATCH_LENGTH) yield decoder.write(bytes.subarray(at, at + BATCH_LENGTH));
  }
}

function linesOf(text: string): string[] {
  if (!text.includes('\r')) return text.split('\n');
  // Splitting at a pattern is several times as slow.
  return text
    .split('\r\n')
    .flatMap((line) => (line.includes('\r') || line.includes('\n') ? line.split(/[\r\n]/) : line));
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
    const lines = linesOf(text);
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
export async function peekText(source: ByteSource, length = 1 << 16): Promise<string> {
  let head = '';
  for await (const piece of streamText(source)) if ((head += piece).length >= length) break;
  return head;
}
