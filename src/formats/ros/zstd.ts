import { startsWith } from '../bytes.js';

const MAGIC = '\x28\xb5\x2f\xfd';
const MOST_BLOCK_BYTES = 1 << 17;
/** A frame's header that states no size and no checksum, with a window of 128 MiB. */
const OPEN_HEADER = Buffer.from(`${MAGIC}\x00\x88`, 'latin1');
const Block = { raw: 0, repeat: 1 } as const;

export function isZstd(bytes: Uint8Array): boolean {
  return startsWith(bytes, MAGIC);
}

interface Blocks {
  /** Where the first, and the last whole one, start. */
  readonly first: number;
  readonly last: number;
  readonly end: number;
  /** The most that they unpack to. */
  readonly bound: number;
  readonly finished: boolean;
}

function findBlocks(frame: Uint8Array): Blocks {
  const flags = frame[4];
  const singleSegment = (flags >> 5) & 1;
  const first = 6 - singleSegment + [0, 1, 2, 4][flags & 3] + [singleSegment, 2, 4, 8][flags >> 6];
  let [last, end, bound, finished] = [first, first, 0, false];
  while (!finished && end + 3 <= frame.length) {
    const word = frame[end] | (frame[end + 1] << 8) | (frame[end + 2] << 16);
    const [kind, size] = [(word >> 1) & 3, word >> 3];
    const next = end + 3 + (kind === Block.repeat ? 1 : size);
    if (next > frame.length) break;
    bound += kind === Block.raw || kind === Block.repeat ? size : MOST_BLOCK_BYTES;
    [last, end, finished] = [end, next, (word & 1) === 1];
  }
  return { first, last, end, bound, finished };
}

/** The most that a zstd frame unpacks to. A stream need not state its size. */
export function zstdBound(frame: Uint8Array): number {
  return findBlocks(frame).bound;
}

/** Unpacks a frame. Of one that was cut short it gives the whole blocks, by closing the frame after the last of them. */
export async function loadZstd(): Promise<(frame: Uint8Array, most: number) => Uint8Array> {
  const zstd = (await import('@foxglove/wasm-zstd')).default;
  await zstd.isLoaded;
  return (frame, most) => {
    const { first, last, end, finished } = findBlocks(frame);
    if (finished) return zstd.decompress(frame, most);
    if (end === first) return new Uint8Array();
    const closed = Buffer.concat([OPEN_HEADER, frame.subarray(first, end)]);
    closed[OPEN_HEADER.length + last - first] |= 1;
    return zstd.decompress(closed, most);
  };
}
