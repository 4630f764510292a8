import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { codeOf, InputError } from '../errors.js';
import type { ByteSink } from './bytes.js';

const FLUSH_BYTES = 1 << 16;
const unfinished = new Set<string>();

/** Removes what unfinished writes have left, for a process that is about to exit. */
export function discardUnfinishedFiles(): void {
  for (const path of unfinished) if (existsSync(path)) rmSync(path, { force: true });
}

export const newDraftTag = (): string => randomBytes(4).toString('hex');
const draftOf = (path: string, tag: string): string => join(dirname(path), `.${basename(path)}.${tag}.part`);

/** Runs `work`, and then removes the drafts of `paths` under `tag`. A thread that is ended cannot remove its own. */
export async function withDrafts<Value>(
  paths: readonly string[],
  tag: string,
  work: () => Promise<Value>,
): Promise<Value> {
  const drafts = paths.map((path) => draftOf(path, tag));
  for (const draft of drafts) unfinished.add(draft);
  try {
    return await work();
  } finally {
    for (const draft of drafts) {
      if (existsSync(draft)) rmSync(draft);
      unfinished.delete(draft);
    }
  }
}

/**
 * Writes a file beside its destination and moves it there once `write` has succeeded, so that a failure or an
 * interruption leaves neither a partial file nor a damaged earlier one.
 */
export function writeWholeFile(
  path: string,
  write: (sink: ByteSink) => Promise<void>,
  tag = newDraftTag(),
): Promise<void> {
  return withDrafts([path], tag, () => writeThrough(draftOf(path, tag), path, write));
}

async function writeThrough(draft: string, path: string, write: (sink: ByteSink) => Promise<void>): Promise<void> {
  const refuse = (error: unknown): never => {
    throw explainWriteFailure(path, error);
  };
  const file = await open(draft, 'wx').catch(refuse);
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
    await rename(draft, path).catch(refuse);
  } finally {
    await file.close();
  }
}

export function makeFolderFor(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
  } catch (error) {
    throw explainWriteFailure(dirname(file), error);
  }
}

export function explainWriteFailure(file: string, error: unknown): InputError {
  const code = codeOf(error);
  if (code === 'ENOENT')
    return new InputError({ file, cause: 'its folder does not exist', remedy: 'Create it first.' });
  if (code === 'EISDIR') return new InputError({ file, cause: 'it is a folder', remedy: 'Name a file.' });
  if (code === 'ENOSPC' || code === 'EDQUOT') {
    return new InputError({ file, cause: 'the disk is full', remedy: 'Free some space, or write elsewhere.' });
  }
  return new InputError({ file, cause: `it cannot be written (${code ?? String(error)})`, remedy: 'Write elsewhere.' });
}
