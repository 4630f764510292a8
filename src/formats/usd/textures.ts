import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Image } from '../mesh/mesh.js';
import { explainWriteFailure, writeWholeFile } from '../output-file.js';

/** Writes a text layer's images beside it. They share one folder, which does not outlast a failure if it is new. */
export async function writeTextures(layer: string, files: ReadonlyMap<Image, string>): Promise<void> {
  let created: string | undefined;
  try {
    for (const [{ bytes }, file] of files) {
      const path = join(dirname(layer), file);
      created ??= await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
        throw explainWriteFailure(dirname(path), error);
      });
      await writeWholeFile(path, (sink) => sink.write(bytes));
    }
  } catch (error) {
    if (created) await rm(created, { recursive: true, force: true });
    throw error;
  }
}
