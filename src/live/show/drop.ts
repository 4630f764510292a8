import { createWriteStream } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError, messageOf } from '../../errors.js';
import { explainWriteFailure } from '../../formats/output-file.js';
import { LIMITS } from '../../limits.js';
import { diskName } from './names.js';

export function tooLarge(file: string): InputError {
  const cause = `it is larger than the limit of ${LIMITS.wholeFileBytes >> 20} MiB for a dropped file`;
  return new InputError({ file, cause, remedy: 'Name it on the command line instead.' });
}

/** Files that a person dropped together, on their way into a folder of their own. */
export class Drop {
  /** The paths of its zips, with their names. */
  readonly zips = new Map<string, string>();

  constructor(
    readonly folder: string,
    readonly total = { files: 0, bytes: 0 },
  ) {}

  /** `parts` are its folders and its name. Whatever they hold, it stays within the drop. */
  async add(parts: readonly string[], content: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<string> {
    const name = parts.at(-1) ?? '';
    const path = join(this.folder, ...parts.map(diskName));
    const count = (bytes: number): void => this.count(name, 0, bytes);
    this.count(name, 1, 0);
    try {
      await mkdir(dirname(path), { recursive: true });
      await pipeline(async function* () {
        let size = 0;
        for await (const piece of content) {
          if ((size += piece.length) > LIMITS.wholeFileBytes) throw tooLarge(name);
          count(piece.length);
          yield piece;
        }
      }, createWriteStream(path));
    } catch (error) {
      await rm(path, { force: true }).catch(() => {});
      throw error instanceof InputError ? error : explainWriteFailure(name, error);
    }
    if (parts.length === 1 && /\.zip$/i.test(name)) this.zips.set(path, name);
    return path;
  }

  /** Replaces a zip by a folder of its name. It takes long, so it is for a thread. */
  async unzip(path: string, file: string): Promise<void> {
    const { unzipSync } = await import('fflate');
    const bytes = await readFile(path);
    await rm(path);
    // The sizes that a zip states bound what fflate unpacks, so they are counted before anything is.
    const stated = new Drop(this.folder, { ...this.total });
    let entries: Record<string, Uint8Array>;
    try {
      unzipSync(bytes, { filter: ({ originalSize }) => (stated.count(file, 1, originalSize), false) });
      entries = unzipSync(bytes);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError({ file, cause: `it cannot be unpacked (${messageOf(error)})`, remedy: 'Drop its folder.' });
    }
    for (const [name, content] of Object.entries(entries))
      if (!/[\\/]$/.test(name)) await this.add([file.replace(/\.zip$/i, ''), ...name.split(/[\\/]/)], [content]);
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  private count(file: string, files: number, bytes: number): void {
    const { total } = this;
    [total.files, total.bytes] = [total.files + files, total.bytes + bytes];
    if (total.files <= LIMITS.droppedFiles && total.bytes <= LIMITS.dropBytes) return;
    const cause = `one drop holds at most ${LIMITS.droppedFiles} files and ${LIMITS.dropBytes / 2 ** 20} MiB`;
    throw new InputError({ file, cause, remedy: 'Drop only what the show needs.' });
  }
}
