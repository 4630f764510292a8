import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { encodeNpy, encodeNpz } from '../../../src/formats/numpy/write.js';
import { warmStandin as standin } from '../../cli/warm-command.js';
import { writeScratch } from '../../support/performing.js';

const zeros = (...shape: number[]) => ({ shape, values: new Float32Array(720) });
const clip = Buffer.from(encodeNpz({ poses: zeros(10, 72) }));

/** An archive whose directory agrees with its array's header on a size that it does not have. */
function claiming(rows: number) {
  const npy = encodeNpy(zeros(rows, 72));
  const zip = Buffer.from(zipSync({ 'poses.npy': npy }));
  zip.writeUInt32LE(npy.length + (rows - 10) * 288, zip.lastIndexOf('PK\x01\x02', -1, 'latin1') + 24);
  return zip;
}

test.for([
  ['a cut archive', clip.subarray(0, 2000), /damaged or cut short/],
  ['a lying shape', encodeNpz({ poses: zeros(4e9, 72) }), /more than its 2880 bytes hold/],
  ['a huge expansion', claiming(10_000_000), /larger than the limit/],
  ['an endless pickle', Buffer.alloc(1 << 24, '\x80\x04(', 'latin1'), /Python pickle/],
] as const)('%s is refused within the caps on memory and time', async ([, bytes, message]) => {
  const { code, stderr } = await standin('inspect', writeScratch('clip.npz', bytes));
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
});
