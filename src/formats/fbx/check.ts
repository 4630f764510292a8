import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { readWhole, viewOf, type ByteSource } from '../bytes.js';
import { damaged } from '../gltf/json.js';

export const BINARY_MAGIC = 'Kaydara FBX Binary';
const VERSION_AT = 23;
const OLDEST_VERSION = 7000;
/** From this version on, a record's three sizes take eight bytes each, not four. */
const WIDE_VERSION = 7500;
const SCALAR_BYTES: Readonly<Record<string, number | undefined>> = { B: 1, C: 1, Y: 2, I: 4, F: 4, D: 8, L: 8 };
/** Every number of an array becomes a double. */
const BYTES_PER_ITEM = 8;
const MOST_RECORDS = 5_000_000;

export function checkVersion(version: number, file: string): void {
  if (version >= OLDEST_VERSION) return;
  const cause = `it is FBX version ${version}, from before 2011, and Standin reads ${OLDEST_VERSION} and later`;
  throw new InputError({ file, cause, remedy: "Save it again as a newer FBX, as Autodesk's FBX Converter does." });
}

/** Walks a binary file's records, since the loader believes every size that they state. */
export function checkBinary(bytes: Uint8Array, file: string): void {
  const view = viewOf(bytes);
  const wordAt = (at: number): number => {
    if (at + 4 > bytes.length) throw damaged(file, `byte ${bytes.length}`, 'it is cut short');
    return view.getUint32(at, true);
  };
  const version = wordAt(VERSION_AT);
  checkVersion(version, file);
  const width = version >= WIDE_VERSION ? 8 : 4;
  /** Where each record that is open ends. */
  const ends: number[] = [];
  for (let at = VERSION_AT + 4, records = 0, items = 0; ; records++) {
    while (at >= (ends.at(-1) ?? Infinity)) ends.pop();
    const [start, end, count] = [at, wordAt(at), wordAt(at + width)];
    if (end === 0 && ends.length === 0) return;
    at += 3 * width + 1 + (wordAt(at + 3 * width) & 0xff);
    for (let property = 0; property < count; property++) {
      const [type, size] = [String.fromCharCode(bytes[at]), wordAt(at + 1)];
      const isArray = 'bcdfil'.includes(type);
      if (isArray) items += size;
      at += 1 + (SCALAR_BYTES[type] ?? (isArray ? 12 + wordAt(at + 9) : 4 + size));
    }
    if (end !== 0 && end < at) throw damaged(file, `byte ${start}`, 'a record runs past its own end');
    if (ends.push(end) > LIMITS.nestingDepth) throw damaged(file, `byte ${start}`, 'its records nest too deeply');
    if (records > MOST_RECORDS || items * BYTES_PER_ITEM > LIMITS.wholeFileBytes) {
      const cause = `it unpacks to more than the limit of ${LIMITS.wholeFileBytes / 2 ** 20} MiB`;
      throw new InputError({ file, cause, remedy: 'Export the character alone, with fewer takes.' });
    }
  }
}

/** As with glTF, a file with a mesh is a character before it is motion. So is one with no keys. */
export async function holdsCharacter(source: ByteSource): Promise<boolean> {
  const bytes = Buffer.from(await readWhole(source));
  return bytes.includes('PolygonVertexIndex') || !bytes.includes('KeyValueFloat');
}
