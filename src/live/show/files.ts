import { createHash } from 'node:crypto';
import { constants, createReadStream, readdirSync, statSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../../errors.js';
import { explainWriteFailure, makeFolderFor, renamePatiently } from '../../formats/output-file.js';

export async function copyPath(from: string, to: string, filter?: (path: string) => boolean): Promise<void> {
  const options = { recursive: true, dereference: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };
  await cp(from, to, { ...options, filter }).catch((error: unknown) => Promise.reject(explainWriteFailure(to, error)));
}

/** Also from one disk to another. */
export async function movePath(from: string, to: string): Promise<void> {
  makeFolderFor(to);
  try {
    await renamePatiently(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw explainWriteFailure(to, error);
    await copyPath(from, to);
    await rm(from, { recursive: true });
  }
}

/** Of a file, or of the files in a folder. */
export async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha1');
  if (!statSync(path).isDirectory()) for await (const piece of createReadStream(path)) hash.update(piece as Buffer);
  else for (const entry of readdirSync(path).sort()) hash.update(await digestOf(join(path, entry)));
  return hash.digest('hex');
}
