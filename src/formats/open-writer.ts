import { extname } from 'node:path';
import { InputError } from '../errors.js';
import type { OpenMotionWriter } from './motion-writer.js';
import { FORMATS } from './table-of-formats.js';

export const OUTPUT_EXTENSIONS = FORMATS.flatMap(({ writer }) => writer?.extensions ?? []).sort();

const THROUGH_BLENDER = 'Write a .glb, and convert that in Blender.';
/** What to do instead, for the formats that people ask for and Standin does not write. */
const INSTEAD: Readonly<Record<string, string>> = {
  '.dae': THROUGH_BLENDER,
  '.gltf': 'End its name with .glb, which is glTF in one file.',
  '.vrm': 'End its name with .vrma for the motion alone, or with .glb for the avatar with it.',
  '.usd': 'End its name with .usda or .usdz.',
  '.usdc': 'End its name with .usda or .usdz.',
};

/** Whether a name is meant as a file's, be its format one that Standin writes or not. */
export function namesFormat(file: string): boolean {
  return [...OUTPUT_EXTENSIONS, ...Object.keys(INSTEAD)].includes(extname(file).toLowerCase());
}

/** The writer that a file's extension picks. */
export function writerFor(file: string): Promise<OpenMotionWriter> {
  const extension = extname(file).toLowerCase();
  for (const { writer } of FORMATS) if (writer?.extensions.includes(extension)) return writer.load();
  if (Object.hasOwn(INSTEAD, extension))
    throw new InputError({ file, cause: `Standin does not write ${extension} files`, remedy: INSTEAD[extension] });
  const remedy = `End its name with one of ${OUTPUT_EXTENSIONS.join(', ')}; or with / for a folder.`;
  throw new InputError({ file, cause: 'its extension names no output format', remedy });
}
