import { messageOf } from '../../errors.js';
import { startsWith } from '../bytes.js';
import { damaged, parseGltfJson, unsupportedVersion, type GltfJson } from './json.js';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

/** A glTF that needs no other file: `binary` is its first buffer, and any other buffer holds no data. */
export interface Asset {
  readonly json: GltfJson;
  readonly binary: Uint8Array;
  /** The format of the file, where that was not glTF. */
  readonly convertedFrom?: string;
}

export const padded = (length: number): number => Math.ceil(length / 4) * 4;

export const isGlb = (bytes: Uint8Array): boolean => startsWith(bytes, 'glTF');

export function parseGltfText(text: string, file: string): GltfJson {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw damaged(file, undefined, `its JSON does not parse (${messageOf(error).replace(/\s+/g, ' ').slice(0, 100)})`);
  }
  return parseGltfJson(value, file);
}

export function decodeGlb(bytes: Uint8Array, file: string): Asset {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const need = (end: number): void => {
    if (end > bytes.length)
      throw damaged(
        file,
        `byte ${bytes.length}`,
        `it is cut short, ${end - bytes.length} bytes or more before its end`,
      );
  };
  const chunkAt = (offset: number, type: number): Uint8Array | undefined => {
    const start = offset + CHUNK_HEADER_BYTES;
    need(start);
    if (view.getUint32(offset + 4, true) !== type) return undefined;
    const end = start + view.getUint32(offset, true);
    need(end);
    return bytes.subarray(start, end);
  };
  need(HEADER_BYTES);
  if (view.getUint32(4, true) !== 2) throw unsupportedVersion(file, String(view.getUint32(4, true)));
  const text = chunkAt(HEADER_BYTES, JSON_CHUNK);
  if (!text) throw damaged(file, `byte ${HEADER_BYTES}`, 'its first chunk is not JSON');
  const next = HEADER_BYTES + CHUNK_HEADER_BYTES + text.length;
  const binary = next < view.getUint32(8, true) ? chunkAt(next, BINARY_CHUNK) : undefined;
  const json = parseGltfText(new TextDecoder().decode(text).replaceAll('\0', ' '), file);
  return { json, binary: binary ?? new Uint8Array() };
}

export function encodeGlb({ json, binary }: Asset): Uint8Array {
  // glTF forbids empty lists at the top level.
  const filled = Object.entries(json).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  const text = new TextEncoder().encode(JSON.stringify(Object.fromEntries(filled)));
  const textStart = HEADER_BYTES + CHUNK_HEADER_BYTES;
  const textEnd = textStart + padded(text.length);
  const bytes = new Uint8Array(textEnd + (binary.length > 0 ? CHUNK_HEADER_BYTES + padded(binary.length) : 0));
  const view = new DataView(bytes.buffer);
  const writeWords = (offset: number, ...words: number[]): void =>
    words.forEach((word, index) => view.setUint32(offset + index * 4, word, true));
  writeWords(0, GLB_MAGIC, 2, bytes.length, padded(text.length), JSON_CHUNK);
  bytes.fill(0x20, textStart, textEnd).set(text, textStart);
  if (binary.length > 0) {
    writeWords(textEnd, padded(binary.length), BINARY_CHUNK);
    bytes.set(binary, textEnd + CHUNK_HEADER_BYTES);
  }
  return bytes;
}
