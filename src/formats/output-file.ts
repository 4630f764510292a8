import { existsSync, mkdirSync, readlinkSync, realpathSync } from 'node:fs';
import { lstat, open, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, InputError } from '../errors.js';
import type { ByteSink } from './bytes.js';
import { draftingIn, newDraftOf, sweepDrafts } from './drafts.js';

const FLUSH_BYTES = 1 << 16;
/** Milliseconds between tries of a rename. */
const PATIENCE = [10, 30, 100, 300, 1000];

type Write = (sink: ByteSink) => Promise<void>;

/** Where writing to a path leads, also through a link to a file that is not there yet. */
export function destinationOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') return path;
  }
  try {
    const folder = realpathSync.native(dirname(path));
    const target = readlinkSync(join(folder, basename(path)));
    // Not `join`, which would cancel a ".." against a folder that is itself a link.
    return destinationOf(isAbsolute(target) ? target : folder + sep + target);
  } catch {
    return path;
  }
}

/**
 * Writes a file beside its destination and moves it there once `write` has succeeded, so that a failure or an
 * interruption leaves neither a partial file nor a damaged earlier one. A link stays, and what it leads to is written;
 * `replacesLink` is for a file that the user did not name.
 */
export async function writeWholeFile(path: string, write: Write, { replacesLink = false } = {}): Promise<void> {
  const refuse = (error: unknown): never => {
    throw explainWriteFailure(path, error);
  };
  const earlier = await (replacesLink ? lstat : stat)(path).catch((error: unknown) =>
    codeOf(error) === 'ENOENT' ? undefined : refuse(error),
  );
  // A pipe or a device must stay what it is, and a folder refuses.
  if (earlier && !earlier.isFile() && !earlier.isSymbolicLink())
    return fill(await open(path, 'w').catch(refuse), write, refuse);

  const destination = replacesLink ? path : destinationOf(path);
  const draft = newDraftOf(destination);
  await sweepDrafts(dirname(draft));
  await draftingIn([dirname(draft)], async () => {
    const file = await open(draft, 'wx', earlier?.isFile() ? earlier.mode : undefined).catch(refuse);
    try {
      await fill(file, write, refuse);
      await renamePatiently(draft, destination).catch(refuse);
    } catch (error) {
      await rm(draft, { force: true }).catch(() => {});
      throw error;
    }
  });
}

async function fill(file: FileHandle, write: Write, refuse: (error: unknown) => never): Promise<void> {
  const waiting: Uint8Array[] = [];
  let waitingBytes = 0;
  const flush = async (): Promise<void> => {
    waitingBytes = 0;
    await file.writeFile(Buffer.concat(waiting.splice(0))).catch(refuse);
  };
  try {
    await write({
      async write(data) {
        // Copied, so the writer may reuse its buffer.
        const bytes = Buffer.from(data);
        waiting.push(bytes);
        waitingBytes += bytes.length;
        if (waitingBytes >= FLUSH_BYTES) await flush();
      },
    });
    await flush();
    // A network drive may report a full disk only now.
    await file.close().catch(refuse);
  } finally {
    await file.close();
  }
}

/** Windows neither moves nor replaces what a program has open, and says so in three ways. */
const isHeldOpen = (error: unknown): boolean =>
  process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '');

/** Waits for a virus scanner or an indexer, which opens each new file for a moment. */
export async function renamePatiently(from: string, to: string): Promise<void> {
  for (const milliseconds of PATIENCE) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!isHeldOpen(error)) throw error;
    }
    await sleep(milliseconds);
  }
  return rename(from, to);
}

export function makeFolderFor(file: string): void {
  try {
    // Windows refuses to make the top of a drive, though it is there.
    if (!existsSync(dirname(file))) mkdirSync(destinationOf(dirname(file)), { recursive: true });
  } catch (error) {
    throw explainWriteFailure(dirname(file), error);
  }
}

export function explainWriteFailure(file: string, error: unknown): InputError {
  const code = codeOf(error);
  if (process.platform === 'win32' && /[<>:"|?*]/.test(basename(file)))
    return new InputError({ file, cause: 'Windows allows none of < > : " | ? * in a name', remedy: 'Choose another.' });
  if (code === 'ENOENT')
    return new InputError({ file, cause: 'its folder does not exist', remedy: 'Create it first.' });
  if (code === 'EISDIR') return new InputError({ file, cause: 'it is a folder', remedy: 'Name a file.' });
  if (code === 'ENOSPC' || code === 'EDQUOT') {
    return new InputError({ file, cause: 'the disk is full', remedy: 'Free some space, or write elsewhere.' });
  }
  const remedy = isHeldOpen(error) ? 'Close any program that has it open, or write elsewhere.' : 'Write elsewhere.';
  return new InputError({ file, cause: `it cannot be written (${code ?? String(error)})`, remedy });
}
