import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/errors.js';
import { fileSource, memorySource } from '../../../src/formats/bytes.js';
import { readNumpy } from '../../../src/formats/numpy/read.js';
import { encodeNpy, encodeNpz } from '../../../src/formats/numpy/write.js';
import { scratchFolder } from '../../support/command.js';
import { withNumpy } from '../../support/numpy.js';

const readAll = async (bytes: Uint8Array) =>
  [...(await readNumpy(memorySource('a.npz', bytes))).values()].map((array) => [...array.numbers()]);
const counting = { shape: [2, 3], values: Float32Array.of(0, 1, 2, 3, 4, 5) };

test("NumPy's own files are read in every type and order, and its pickles are not", async (context) => {
  const folder = scratchFolder();
  const types = ['<f8', '>f8', '<f4', '>f4', '<f2', '<i8', '>i4', '<i2', 'i1', 'u1', '<u4'];
  await withNumpy(
    context,
    folder,
    `a = np.arange(24).reshape(2, 3, 4)
arrays = {t: a.astype(t) for t in ${JSON.stringify(types)}} | {'fortran': np.asfortranarray(a * 1.0)}
arrays |= dict(rate=29.97, names=['hip', 'Knie_ä😀'], gender=b'male', labels=np.array([{}]), half=np.float16(-0.1))
np.savez('plain.npz', **arrays); np.savez_compressed('packed.npz', **arrays); np.save('one.npy', a)`,
  );
  const open = async (name: string) => readNumpy(await fileSource(join(folder, name)));
  const expected = [[2, 3, 4], [...Array(24).keys()]];
  for (const arrays of [await open('plain.npz'), await open('packed.npz')]) {
    for (const type of [...types, 'fortran'])
      expect([arrays.get(type)!.shape, [...arrays.get(type)!.numbers()]], type).toEqual(expected);
    expect([arrays.get('rate')!.numbers()[0], arrays.get('half')!.numbers()[0]]).toEqual([29.97, -0.0999755859375]);
    expect([arrays.get('names')!.texts(), arrays.get('gender')!.texts()]).toEqual([['hip', 'Knie_ä😀'], ['male']]);
    expect(() => arrays.get('labels')!.numbers()).toThrow(/"labels" holds pickled Python objects/);
  }
  expect([...(await open('one.npy')).get('')!.numbers()]).toEqual(expected[1]);
});

test('NumPy reads what is written', async (context) => {
  const folder = scratchFolder();
  const [flags, rate] = [Uint8Array.of(1, 0), Float64Array.of(0.1)];
  const arrays = {
    counting,
    names: ['a', 'Knie_ä'],
    flags: { shape: [2], values: flags },
    rate: { shape: [], values: rate },
  };
  writeFileSync(join(folder, 'a.npz'), encodeNpz(arrays));
  expect(
    await withNumpy(context, folder, `print(json.dumps([a.tolist() for a in np.load('a.npz').values()]))`),
  ).toEqual([
    [
      [0, 1, 2],
      [3, 4, 5],
    ],
    ['a', 'Knie_ä'],
    [true, false],
    0.1,
  ]);
});

test('a lying shape and a huge expansion are refused', async () => {
  const lying = encodeNpy({ ...counting, shape: [1e12, 3] });
  for (const bytes of [lying, zipSync({ 'a.npy': lying })])
    await expect(readAll(bytes)).rejects.toThrow(/shape \(1000000000000, 3\), which is more than its 24 bytes/);
  await expect(readAll(encodeNpy({ ...counting, shape: [1e12, 0] }))).rejects.toThrow(/is empty/);
  const zeros = encodeNpy({ shape: [5 << 20], values: new Float32Array(5 << 20) });
  const bomb = Buffer.from(zipSync({ 'a.npy': zeros }, { level: 1 }));
  await expect(readAll(bomb)).rejects.toThrow(/unpacks to 21 MiB, past the limit/);
});

test('a cut or a changed byte gives the right values or a refusal', async () => {
  const archives = [encodeNpz({ counting }), zipSync({ 'counting.npy': encodeNpy(counting) })];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...archives), fc.nat(), fc.nat(255), fc.boolean(), async (zip, at, byte, cut) => {
      const bytes = cut ? zip.slice(0, at % zip.length) : zip.with(at % zip.length, byte);
      const result = await readAll(bytes).catch((error: unknown) => error);
      expect(result).toEqual(result instanceof Error ? expect.any(InputError) : [[...counting.values]]);
    }),
    { numRuns: 500 },
  );
});
