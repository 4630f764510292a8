import { recogniseFile } from './table-of-formats.js';
import { peekText } from './text.js';

/** What a person most likely means a file to be, when they do not say. */
export async function roleOf(path: string, name: string): Promise<'character' | 'mapping' | 'recording'> {
  const { source, format } = await recogniseFile(path, name);
  // These names settle it, so that a damaged file gets the error of its own kind.
  if (/\.ya?ml$/i.test(name)) return 'mapping';
  if (/\.(vrm|urdf|xacro)$/i.test(name)) return 'character';
  if (format?.character)
    return !format.recording || (await format.isMeantAsCharacter?.(source)) ? 'character' : 'recording';
  return /^(rules|solver|humanoid):/m.test(await peekText(source)) ? 'mapping' : 'recording';
}
