import { open, stat } from 'node:fs/promises';
import { codeOf, InputError, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';

/** Bytes with random access. Readers take this, so they do no I/O of their own. */
export interface ByteSource {
  /** For messages: a file's path as the user gave it. */
  readonly name: string;
  readonly size: number;
  /** Fewer bytes than asked for at the end. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

/** Where a writer puts its bytes, in order. Small writes are cheap. */
export interface ByteSink {
  write(data: Uint8Array | string): Promise<void>;
}

export function memorySource(name: string, content: Uint8Array | string): ByteSource {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return {
    name,
    size: bytes.length,
    read: (offset, length) => Promise.resolve(bytes.subarray(offset, offset + length)),
  };
}

/** Holds the file open only during a read, so there is nothing to close. Read in large pieces. */
export async function fileSource(path: string, name = path): Promise<ByteSource> {
  const refuse = (error: unknown): never => {
    const missing = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
    throw new InputError({
      file: name,
      cause: missing ? 'there is no such file' : `it cannot be read (${codeOf(error) ?? messageOf(error)})`,
      remedy: missing ? 'Check the path.' : 'Check its permissions.',
    });
  };
  const status = await stat(path).catch(refuse);
  if (!status.isFile()) throw new InputError({ file: name, cause: 'it is not a file', remedy: 'Name a file.' });
  return {
    name,
    size: status.size,
    async read(offset, length) {
      const bytes = new Uint8Array(Math.max(0, Math.min(length, status.size - offset)));
      const file = await open(path).catch(refuse);
      try {
        return bytes.subarray(0, (await file.read(bytes, 0, bytes.length, offset)).bytesRead);
      } finally {
        await file.close();
      }
    },
  };
}

export async function readWhole(source: ByteSource, limit: number = LIMITS.wholeFileBytes): Promise<Uint8Array> {
  if (source.size > limit) {
    throw new InputError({
      file: source.name,
      cause: `it is larger than the limit of ${limit / (1 << 20)} MiB for a file of its kind`,
      remedy: 'Check that it is the right file, or split it.',
    });
  }
  return source.read(0, source.size);
}

export function refuseEmpty(source: ByteSource): void {
  if (source.size > 0) return;
  throw new InputError({ file: source.name, cause: 'the file is empty', remedy: 'Record, export or copy it again.' });
}

/** Whether the bytes open with the given magic, one character a byte. */
export function startsWith(bytes: Uint8Array, magic: string): boolean {
  return String.fromCharCode(...bytes.subarray(0, magic.length)) === magic;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
