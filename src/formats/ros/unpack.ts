import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { unpackLz4 } from './lz4.js';
import { loadZstd } from './zstd.js';

type Unpacker = (packed: Uint8Array, size: number) => Uint8Array;

async function loadBzip2(): Promise<Unpacker> {
  // The module takes over the process's fatal errors as it loads.
  const host: NodeJS.EventEmitter = process;
  const before = ['uncaughtException', 'unhandledRejection'].map((event) => [event, host.listeners(event)] as const);
  const bzip2 = await (await import('@foxglove/wasm-bz2')).default.init();
  for (const [event, kept] of before) {
    for (const listener of host.listeners(event)) if (!kept.includes(listener)) host.off(event, listener as () => void);
  }
  return (packed, size) => bzip2.decompress(packed, size, { small: false });
}

async function loadLz4(): Promise<Unpacker> {
  const xxhash = await (await import('xxhash-wasm')).default();
  return (packed, size) => unpackLz4(packed, size, (bytes) => xxhash.h32Raw(bytes));
}

const LOADERS = new Map<string, () => Promise<Unpacker>>([
  ['bz2', loadBzip2],
  ['zstd', loadZstd],
  ['lz4', loadLz4],
]);
const loaded = new Map<string, Promise<Unpacker>>();

/** A chunk's content, or nothing if it is damaged. `size` is the most that it may unpack to. */
export async function unpackChunk(
  compression: string,
  packed: Uint8Array,
  size: number,
  where: { file: string; place: string },
): Promise<Uint8Array | undefined> {
  if (compression === '' || compression === 'none') return packed;
  const load = LOADERS.get(compression);
  if (!load) {
    const cause = `a chunk is compressed as ${JSON.stringify(compression.slice(0, 40))}, which Standin does not read`;
    throw new InputError({ ...where, cause, remedy: 'Write the bag again with lz4, or with no compression.' });
  }
  refuseHugeChunk(size, where);
  const unpacker = loaded.get(compression) ?? load();
  loaded.set(compression, unpacker);
  const unpack = await unpacker;
  try {
    return unpack(packed, size);
  } catch {
    return undefined;
  }
}

export function refuseHugeChunk(size: number, where: { file: string; place: string }): void {
  if (size <= LIMITS.chunkBytes) return;
  const cause = `a chunk is damaged, or larger than the limit of ${LIMITS.chunkBytes >> 20} MiB`;
  throw new InputError({ ...where, cause, remedy: 'Copy the bag again, or write it with smaller chunks.' });
}
