import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KHRMaterialsUnlit, KHRTextureTransform } from '@gltf-transform/extensions';
import { vec2 } from 'gl-matrix';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { portableImage } from '../../../src/formats/mesh/images.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { convertToUsd } from '../../../src/formats/usd/writer.js';
import { run, scratchFolder } from '../../support/command.js';
import { needTool } from '../../support/needs.js';
import { readUsd } from '../../support/usd.js';
import { AvatarMaker, triangleAt } from './avatars.js';

/** One pixel in lossless WebP: a prefix code of a single symbol for each channel, and so no data. */
function webpOf([red, green, blue, alpha]: number[]) {
  const bits = (value: number, count: number) => Array.from({ length: count }, (_, at) => (value >> at) & 1);
  const codes = [green, red, blue, alpha, 0].flatMap((symbol) => [1, 0, 1, ...bits(symbol, 8)]);
  const stream = [...bits(0x2f, 8), ...bits(0, 28), 1, ...bits(0, 3), 0, 0, 0, ...codes];
  const bytes = Buffer.alloc(36);
  bytes.write('RIFF\x1c\0\0\0WEBPVP8L\x10', 'latin1');
  stream.forEach((bit, at) => (bytes[20 + (at >> 3)] |= bit << (at & 7)));
  return bytes;
}

test('WebP becomes PNG with the same pixels, and damaged WebP is no image', async () => {
  const image = await portableImage('a', webpOf([200, 100, 50, 128]));
  expect([...PNG.sync.read(Buffer.from(image!.bytes)).data]).toEqual([200, 100, 50, 128]);
  expect(await portableImage('a', webpOf([0, 0, 0, 0]).subarray(0, 22))).toBeUndefined();
});

test("glTF's materials become preview surfaces whose images OpenUSD finds", async (context) => {
  const maker = new AvatarMaker();
  const { document } = maker;
  const png = PNG.sync.write(new PNG({ width: 2, height: 2 }));
  const texture = (name: string, bytes: Uint8Array) =>
    document.createTexture(name).setMimeType('image/png').setImage(bytes);
  const [skin, bumps] = [texture('../肌', webpOf([1, 2, 3, 4])), texture('../肌', png)];
  const full = document.createMaterial('full').setAlphaMode('MASK').setAlphaCutoff(0.25).setDoubleSided(true);
  full.setBaseColorTexture(skin).setBaseColorFactor([0.5, 1, 1, 1]).setNormalTexture(bumps);
  full.setMetallicRoughnessTexture(bumps).setRoughnessFactor(0.5).setEmissiveTexture(skin).setEmissiveFactor([1, 0, 0]);
  const moved = document.createExtension(KHRTextureTransform).createTransform();
  moved.setOffset([0.1, 0.2]).setRotation(0.3).setScale([2, 3]);
  full.getBaseColorTextureInfo()!.setWrapS(33071).setExtension('KHR_texture_transform', moved);
  const toon = document.createMaterial('toon').setBaseColorTexture(texture('broken', Buffer.from('no image')));
  toon.setExtension('KHR_materials_unlit', document.createExtension(KHRMaterialsUnlit).createUnlit());
  const painted = document.createMaterial('painted').setBaseColorFactor([0.5, 1, 1, 1]);
  const pieces = [full, toon].map((material, at) => ({ ...triangleAt(at, 0, 0), material }));
  maker.mesh(maker.node('body'), [...pieces, { ...triangleAt(2, 0, 0), material: painted, colors: [1, 0.5, 0] }]);

  const folder = scratchFolder();
  const character = await openCharacter(await maker.save(join(folder, 'a.glb')));
  const [file, warnings] = [join(folder, '私の @avatar.usda'), [] as string[]];
  await convertToUsd({ file, character, warn: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringMatching(/"broken" is left out/)]);
  expect(await run(needTool(context, 'usdchecker'), ['--strict', file])).toMatchObject({ code: 0 });

  const [{ prims, faults }] = await readUsd(context, [
    { file, describe: ['Shader', 'Mesh', 'GeomSubset'], check: true },
  ]);
  const surface = (name: string) => prims[`/a/Materials/${name}/surface`];
  const source = ({ links }: (typeof prims)[string], input: string) => prims[links[`inputs:${input}`][0].split('.')[0]];
  const color = source(surface('full'), 'diffuseColor');
  expect(faults).toEqual([]);
  expect(color.values).toMatchObject({
    'inputs:scale': [0.5, 1, 1, 1],
    'inputs:wrapS': 'clamp',
    'inputs:sourceColorSpace': 'sRGB',
  });
  expect([...PNG.sync.read(readFileSync(color.values['inputs:file'])).data]).toEqual([1, 2, 3, 4]);
  expect(readFileSync(source(surface('full'), 'normal').values['inputs:file'])).toEqual(png);
  expect(source(surface('full'), 'opacity')).toBe(color);
  expect(surface('full').values['inputs:opacityThreshold']).toBe(0.25);
  expect(surface('full').links['inputs:roughness'][0]).toMatch(/outputs:g$/);
  expect(surface('toon').values).toMatchObject({ 'inputs:metallic': 0, 'inputs:roughness': 1 });
  expect(source(surface('painted'), 'diffuseColor').values['inputs:varname']).toBe('displayColor');
  expect(prims['/a/body'].values['primvars:displayColor'].at(-1)).toEqual([0.5, 0.5, 0]);
  expect(prims['/a/body/toon']).toMatchObject({
    values: { indices: [1] },
    links: { 'material:binding': ['/a/Materials/toon'] },
  });

  // The second vertex reads the same texel by both formats' rules.
  const [u, v, sine, cosine] = [2 / 64, 3 * 0.25, Math.sin(0.3), Math.cos(0.3)];
  const { values } = source(color, 'st');
  const st = vec2.multiply([], prims['/a/body'].values['primvars:st'][1], values['inputs:scale']);
  vec2.add(st, vec2.rotate(st, st, [0, 0], (values['inputs:rotation'] * Math.PI) / 180), values['inputs:translation']);
  expect(vec2.distance(st, [0.1 + cosine * u + sine * v, 1 - (0.2 - sine * u + cosine * v)])).toBeLessThan(1e-5);
});
