import { realpathSync, statSync } from 'node:fs';
import { InputError } from '../errors.js';

/** The same for every name of one file, whatever its letter case or links. Undefined where there is no file. */
export function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    // Some network drives number no files.
    return ino === 0n ? realpathSync.native(path) : `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

/** Files, compared by identity: on Windows and macOS, Walk.bvh and walk.bvh are one. */
export class FileSet {
  private readonly identities = new Set<string | undefined>();

  constructor(paths: readonly (string | undefined)[]) {
    for (const path of paths) if (path !== undefined) this.add(path);
  }

  add(path: string): void {
    this.identities.add(identityOf(path));
    this.identities.delete(undefined);
  }

  has(path: string): boolean {
    return this.identities.has(identityOf(path));
  }

  /** For a set of inputs, before `output` is written. */
  refuseAsOutput(output: string): void {
    if (this.has(output))
      throw new InputError({ file: output, cause: 'it is both an input and the output', remedy: 'Write elsewhere.' });
  }
}
