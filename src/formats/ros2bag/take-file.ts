import { open, rm, type FileHandle } from 'node:fs/promises';
import { codeOf, InputError } from '../../errors.js';
import { destinationOf, explainWriteFailure } from '../output-file.js';
import { provisionalEnding } from './mcap-encoder.js';

const ENDING = provisionalEnding();

/** An MCAP file that is valid after every write: each ends with a footer, which the next one overwrites. */
export class TakeFile {
  /** Without the footer. */
  private length = 0;
  private syncing: Promise<void> | undefined;
  private syncFailure: unknown;

  private constructor(
    private readonly path: string,
    private readonly handle: FileHandle,
  ) {}

  /** Never overwrites. */
  static async create(path: string, head: Uint8Array): Promise<TakeFile> {
    const handle = await open(destinationOf(path), 'wx').catch((error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw explainWriteFailure(path, error);
      throw new InputError({
        file: path,
        cause: 'it exists, and a take never overwrites',
        remedy: 'Choose another name.',
      });
    });
    const file = new TakeFile(path, handle);
    await file.append(head).catch(async (error: unknown) => {
      await file.close();
      await rm(destinationOf(path), { force: true });
      throw error;
    });
    return file;
  }

  /** One at a time. After a failure the file is as it was before. `last` bytes bring their own footer. */
  async append(bytes: Uint8Array, { last = false } = {}): Promise<void> {
    try {
      if (this.syncFailure !== undefined) throw this.syncFailure;
      await this.writeAtEnd(last ? bytes : Buffer.concat([bytes, ENDING]));
    } catch (error) {
      // The footer fits where it was before, even on a full disk.
      await this.handle
        .truncate(this.length + ENDING.length)
        .then(() => this.writeAtEnd(ENDING))
        .catch(() => {});
      throw explainWriteFailure(this.path, error);
    }
    this.length += bytes.length;
    // Against a power cut. It is not waited for, so that a slow disk does not hold the next write back.
    this.syncing ??= this.handle
      .datasync()
      .catch((error: unknown) => {
        if (codeOf(error) === 'ENOSPC' || codeOf(error) === 'EIO') this.syncFailure = error;
      })
      .finally(() => (this.syncing = undefined));
  }

  async close(): Promise<void> {
    await this.syncing;
    await this.handle.close().catch(() => {});
  }

  private async writeAtEnd(bytes: Uint8Array): Promise<void> {
    for (let done = 0; done < bytes.length;)
      done += (await this.handle.write(bytes, done, bytes.length - done, this.length + done)).bytesWritten;
  }
}
