import { mkdir, rm } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import type { Image } from '../mesh/mesh.js';
import { destinationOf, explainWriteFailure, writeWholeFile } from '../output-file.js';

/** It must differ for each layer, and must read as a plain path in one. */
export const textureFolderOf = (layer: string): string =>
  `${parse(layer).name.replace(/[@`\\<>[\]%$\p{Cc}]/gu, (mark) => `_${mark.charCodeAt(0)}`)}_textures`;

/** USD looks for images beside the name by which a layer was opened, so a link and its target each need them. */
export const placesOf = (layer: string): string[] => [
  ...new Set([destinationOf(dirname(layer)), destinationOf(dirname(destinationOf(layer)))]),
];

/** Writes a text layer's images beside it. */
export async function writeTextures(layer: string, files: ReadonlyMap<Image, string>): Promise<void> {
  for (const place of placesOf(layer)) await writeInto(place, files);
}

/** The images share one folder, which does not outlast a failure if it is new. */
async function writeInto(place: string, files: ReadonlyMap<Image, string>): Promise<void> {
  let created: string | undefined;
  try {
    for (const [{ bytes }, file] of files) {
      const path = join(place, file);
      created ??= await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
        throw explainWriteFailure(dirname(path), error);
      });
      await writeWholeFile(path, (sink) => sink.write(bytes), { replacesLink: true });
    }
  } catch (error) {
    if (created) await rm(created, { recursive: true, force: true });
    throw error;
  }
}
