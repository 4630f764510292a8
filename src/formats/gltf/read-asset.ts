import { realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { ImageUtils } from '@gltf-transform/core';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { fileSource, memorySource, readWhole, startsWith, type ByteSource } from '../bytes.js';
import { onDisk } from '../file-names.js';
import { isInside } from '../is-inside.js';
import { KTX2_MAGIC } from '../mesh/images.js';
import { readText } from '../text.js';
import { AssetBuilder } from './builder.js';
import { checkGltf } from './check.js';
import { decodeGlb, isGlb, parseGltfText, type Asset } from './container.js';
import { damaged, meshoptOf, type GltfJson } from './json.js';

type Found = { readonly bytes: Uint8Array } | { readonly problem: string };

/** Gives the bytes that a URI names, if they are in the URI itself or in a file under `folder`. */
async function readUri(uri: string, folder: string): Promise<Found> {
  if (uri.startsWith('data:')) return { bytes: Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64') };
  const shown = JSON.stringify(uri.slice(0, 200));
  if (/^([a-z][\w+.-]+:|\/\/|\\\\)/i.test(uri))
    return { problem: `${shown} is an address, and Standin fetches nothing` };
  const outside = { problem: `${shown} lies outside the file's folder` };

  for (const name of new Set([unescape(uri), uri])) {
    const asked = resolve(folder, name.replaceAll('\\', '/'));
    if (!isInside(folder, asked)) return outside;
    const path = await realpath(onDisk(asked) ?? asked).catch(() => undefined);
    if (path === undefined) continue;
    return isInside(await realpath(folder), path) ? { bytes: await readWhole(await fileSource(path)) } : outside;
  }
  return { problem: `${shown} was not found beside the file` };
}

function imageType(bytes: Uint8Array): string | undefined {
  if (bytes.length < 12) return undefined;
  if (startsWith(bytes, 'RIFF') && startsWith(bytes.subarray(8), 'WEBP')) return 'image/webp';
  if (startsWith(bytes, KTX2_MAGIC)) return 'image/ktx2';
  if (startsWith(bytes.subarray(4), 'ftypavif')) return 'image/avif';
  return ImageUtils.getMimeType(bytes) ?? undefined;
}

async function whitePixel(): Promise<Uint8Array> {
  const { PNG } = await import('pngjs');
  const image = new PNG({ width: 1, height: 1 });
  image.data.fill(255);
  return PNG.sync.write(image);
}

/** Points every buffer view at the first buffer. `offsets` lacks the empty buffers that meshopt unpacks into. */
function mergeBuffers(json: GltfJson, offsets: ReadonlyMap<number, number>, file: string): void {
  const empty = [...json.buffers.keys()].filter((buffer) => !offsets.has(buffer));
  json.bufferViews.forEach((view, index) => {
    const packed = meshoptOf(view);
    if (!offsets.has((packed ?? view).buffer)) throw damaged(file, `bufferViews[${index}]`, 'its buffer holds no data');
    for (const part of packed ? [view, packed] : [view]) {
      const offset = offsets.get(part.buffer);
      if (offset) part.byteOffset = (part.byteOffset ?? 0) + offset;
      part.buffer = offset === undefined ? 1 + empty.indexOf(part.buffer) : 0;
    }
  });
  json.buffers = offsets.size > 0 ? [{ byteLength: 0 }, ...empty.map((buffer) => json.buffers[buffer])] : [];
}

/** Reads and checks a .gltf or GLB, and takes in the files that it names. A texture that is missing becomes white. */
export async function readAsset(source: ByteSource, path: string, warn: (message: string) => void): Promise<Asset> {
  const file = source.name;
  const bytes = await readWhole(source);
  const { json, binary } = isGlb(bytes)
    ? decodeGlb(bytes, file)
    : { json: parseGltfText(await readText(memorySource(file, bytes)), file), binary: undefined };
  checkGltf(json, file);

  let total = 0;
  const find = async (uri: string): Promise<Found> => {
    const found = await readUri(uri, resolve(dirname(path)));
    total += 'bytes' in found ? found.bytes.length : 0;
    if (total <= LIMITS.wholeFileBytes) return found;
    const cause = `with the files that it names, it is larger than the limit of ${LIMITS.wholeFileBytes / 2 ** 20} MiB`;
    throw new InputError({ file, cause, remedy: 'Use smaller textures.' });
  };
  const builder = new AssetBuilder({ json, binary: new Uint8Array() });
  const offsets = new Map<number, number>();
  for (const [index, { uri, byteLength }] of json.buffers.entries()) {
    const found = uri === undefined ? index === 0 && binary && { bytes: binary } : await find(uri);
    if (!found) continue;
    const place = `buffers[${index}]`;
    if ('problem' in found) {
      const remedy = "Put it in the file's folder, or export a single .glb.";
      throw new InputError({ file, place, cause: found.problem, remedy });
    }
    if (found.bytes.length < byteLength)
      throw damaged(file, place, `it is cut short: it holds ${found.bytes.length} of ${byteLength} bytes`);
    offsets.set(index, builder.addBytes(found.bytes.subarray(0, byteLength)));
  }
  mergeBuffers(json, offsets, file);

  for (const [index, image] of json.images.entries()) {
    const { uri, bufferView } = image;
    image.uri = undefined;
    if (bufferView !== undefined) continue;
    const found = uri === undefined ? { problem: 'it names no file' } : await find(uri);
    const picture = 'bytes' in found && imageType(found.bytes) ? found.bytes : await whitePixel();
    if (!('bytes' in found) || picture !== found.bytes) {
      const problem = 'problem' in found ? found.problem : 'it is not a PNG, JPEG, WebP, AVIF or KTX2 image';
      warn(`${file}, images[${index}]: ${problem}, so that texture is left white.`);
    }
    image.mimeType = imageType(picture);
    image.bufferView = builder.addView(picture);
  }
  return builder.finish();
}
