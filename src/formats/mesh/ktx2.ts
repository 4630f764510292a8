// Unpacks KTX2 textures with the Basis Universal transcoder that three.js ships.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type { Pixels } from './mesh.js';

/** The transcoder's number for 8 bits each of red, green, blue and alpha. */
const RGBA32 = 13;
/** 8192 by 8192. A small file can claim any size. */
const MOST_PIXELS = 1 << 26;

interface Ktx2File {
  isValid(): boolean;
  getWidth(): number;
  getHeight(): number;
  startTranscoding(): number;
  transcodeImage(out: Uint8Array, ...levelLayerFaceFormatAndChannels: number[]): number;
  close(): void;
  delete(): void;
}

interface Transcoder {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

let loaded: Promise<Transcoder> | undefined;

async function loadTranscoder(): Promise<Transcoder> {
  const require = createRequire(import.meta.url);
  const path = require.resolve('three/examples/jsm/libs/basis/basis_transcoder.js');
  // It is a plain script in a package of modules, so Node can neither import nor require it.
  const script = compileFunction(
    `${await readFile(path, 'utf8')};return BASIS;`,
    ['require', '__dirname', '__filename'],
    { filename: path },
  );
  const transcoder = await (script as (...context: unknown[]) => () => Promise<Transcoder>)(
    require,
    dirname(path),
    path,
  )();
  transcoder.initializeBasis();
  return transcoder;
}

export async function decodeKtx2(bytes: Uint8Array): Promise<Pixels> {
  const file = new (await (loaded ??= loadTranscoder())).KTX2File(bytes);
  try {
    const [width, height] = [file.getWidth(), file.getHeight()];
    if (!file.isValid() || width * height > MOST_PIXELS || !file.startTranscoding()) throw new Error('not KTX2');
    const data = new Uint8Array(4 * width * height);
    if (!file.transcodeImage(data, 0, 0, 0, RGBA32, 0, -1, -1)) throw new Error('damaged KTX2');
    return { width, height, data };
  } finally {
    file.close();
    file.delete();
  }
}
