import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { startsWith } from '../bytes.js';
import type { Image, Pixels } from './mesh.js';

/** Node has this, but its types come only with the DOM's. */
declare const WebAssembly: { compile(bytes: Uint8Array): Promise<object> };

export const KTX2_MAGIC = '\xabKTX 20';

let webpDecoder: Promise<(bytes: ArrayBuffer) => Promise<Pixels>> | undefined;

async function loadWebpDecoder(): NonNullable<typeof webpDecoder> {
  const codec = await import('@jsquash/webp/decode.js');
  // Left alone, it would fetch() its own file, which Node cannot do.
  const wasm = await readFile(createRequire(import.meta.url).resolve('@jsquash/webp/codec/dec/webp_dec.wasm'));
  await (codec.init as (module: object) => Promise<void>)(await WebAssembly.compile(wasm));
  return codec.default;
}

async function toPng(bytes: Uint8Array): Promise<Uint8Array> {
  const { PNG } = await import('pngjs');
  const { width, height, data } = startsWith(bytes, KTX2_MAGIC)
    ? await (await import('./ktx2.js')).decodeKtx2(bytes)
    : await (
        await (webpDecoder ??= loadWebpDecoder())
      )(new Uint8Array(bytes).buffer);
  const png = Object.assign(new PNG(), { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.length) });
  // One filter for all rows: trying each on every row takes several times as long.
  return PNG.sync.write(png, { filterType: 2, deflateLevel: 3, deflateStrategy: 0 });
}

/** An image as PNG or JPEG, which every reader of USD and glTF takes. Undefined if it is not one of those, WebP or KTX2. */
export async function portableImage(name: string, bytes: Uint8Array): Promise<Image | undefined> {
  if (startsWith(bytes, '\x89PNG')) return { name, mimeType: 'image/png', bytes };
  if (startsWith(bytes, '\xff\xd8\xff')) return { name, mimeType: 'image/jpeg', bytes };
  if (!startsWith(bytes.subarray(8), 'WEBP') && !startsWith(bytes, KTX2_MAGIC)) return undefined;
  const png = await toPng(bytes).catch(() => undefined);
  return png && { name, mimeType: 'image/png', bytes: png };
}
