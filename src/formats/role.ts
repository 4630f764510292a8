import { fileSource, refuseEmpty, startsWith } from './bytes.js';
import { sniff } from './sniff.js';
import { peekText } from './text.js';

/** Where a GLB's JSON starts, and how much of it is searched. */
const GLB_HEADER = 20;
const JSON_BYTES = 16 << 20;

/** What a person most likely means a file to be, when they do not say. An animated glTF with a mesh is a character. */
export async function roleOf(path: string, name: string): Promise<'character' | 'mapping' | 'recording'> {
  const source = await fileSource(path, name);
  refuseEmpty(source);
  // These names settle it, so that a damaged file gets the error of its own kind.
  if (/\.ya?ml$/i.test(name)) return 'mapping';
  if (/\.(vrm|urdf|xacro)$/i.test(name)) return 'character';
  const kind = await sniff(source);
  if (kind === 'xml') return 'character';
  if (kind === 'text') return /^(rules|solver|humanoid):/m.test(await peekText(source)) ? 'mapping' : 'recording';
  if (kind !== 'gltf') return 'recording';
  const bytes = await source.read(0, JSON_BYTES);
  const json = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).subarray(
    startsWith(bytes, 'glTF') ? GLB_HEADER : 0,
  );
  return json.includes('"primitives"') ? 'character' : 'recording';
}
