import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { writeUsdz } from '../../../src/formats/usd/usdz.js';

test('each file starts on a multiple of 64 bytes, and one too long to keep is generated again', async () => {
  const mebibyte = new Uint8Array(1 << 20).fill(7);
  const files = [
    { name: 'a.usda', pieces: () => ['<頭', '>'] },
    { name: 'textures/long.png', pieces: () => ['<long', ...new Array<Uint8Array>(65).fill(mebibyte)] },
    { name: 'textures/b.png', pieces: () => ['<last'] },
  ];
  const written: Buffer[] = [];
  await writeUsdz({ write: async (data) => void written.push(Buffer.from(data)) }, 'a.usdz', files);
  const zip = Buffer.concat(written);
  for (const start of ['<頭', '<long', '<last']) expect(zip.indexOf(start) % 64).toBe(0);
  expect(Object.values(unzipSync(zip)).map(({ length }) => length)).toEqual([5, 5 + (65 << 20), 5]);
});
