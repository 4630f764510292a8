import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { primitiveTriangles } from '../../../src/formats/mesh/primitives.js';

import { FACE_PARTS } from '../../../src/batch/audio2face/find-parts.js';
import { WELD_TOLERANCE } from '../../../src/batch/audio2face/weld.js';
import { convertToUsd } from '../../../src/formats/usd/writer.js';
import { run, scratchFolder } from '../../support/command.js';
import { warmStandin as standin } from '../../cli/warm-command.js';
import { needShared, needTool, ROOT } from '../../support/needs.js';
import { writeScratch } from '../../support/performing.js';
import { AvatarMaker, openUntextured, type Piece } from './avatars.js';

interface Part {
  components: number;
  faces: number;
  bridges: number;
  centre: number[];
  /** The blend shapes that move it. */
  shapes: string[];
}

/** Converts with and without the flag, and has OpenUSD compare the two, face by face. */
async function split(context: TestContext, path: string) {
  const python = needTool(context, 'python');
  const [whole, parted] = ['whole.usdz', 'parted.usdz'].map((name) => join(scratchFolder(), name));
  await convertToUsd({ file: whole, character: await openUntextured(path), warn: expect.unreachable });
  const { stdout: report, stderr } = await standin('convert', path, '--audio2face', '-o', parted);
  expect(stderr).toBe('');
  expect(await run(needTool(context, 'usdchecker'), ['--strict', parted])).toMatchObject({ code: 0 });
  const compared = await run(python, ['-B', join(ROOT, 'test/formats/usd/compare_faces.py'), whole, parted]);
  expect(compared.stderr).toBe('');
  const { meshes, ...changes } = JSON.parse(compared.stdout);
  // Only faces narrower than the tolerance may vanish: under a square millimetre in all.
  expect(changes.lostArea).toBeLessThan(1e-6);
  expect(changes.weight).toBeLessThan(1e-3);
  for (const kind of ['point', 'shape']) expect(changes[kind], kind).toBeLessThan(WELD_TOLERANCE + 3e-6);
  const parts = meshes as Record<string, Part>;
  for (const name of FACE_PARTS.filter((part) => part in parts)) expect(parts[name].components, name).toBe(1);
  return { report, parts };
}

test("a VRoid face gives all five parts, each connected, with every face's UVs, weights and shapes", async (context) => {
  // Its WebP images take seconds to convert. The next face has its textures.
  const { looks } = await openUntextured(needShared(context, 'data/characters/gltf/vroid-talkinghead.glb'));
  const { parts, report } = await split(context, writeScratch('vroid.glb', looks.glb));
  expect(report).toMatch(
    /^Head: \d+ points from ".*Face_00_SKIN.*welded\nLeftEye: .*Iris.*1 gap of up to 0\.3 mm bridged\n/,
  );
  expect([parts.LeftEye.centre[0] > 0.02, parts.RightEye.centre[0] < -0.02]).toEqual([true, true]);
  expect(parts.LowerTeeth.shapes).toContain('Fcl_HA_Short_Low');
  expect(parts.LowerTeeth.shapes).not.toContain('Fcl_HA_Short_Up');
  expect(parts.Tongue.shapes).not.toContain('Fcl_HA_Hide');
  // The mouth's lining, which is easily taken for the tongue, is centred 3 mm higher.
  expect(parts.Tongue.centre[1] - parts.LowerTeeth.centre[1]).toBeLessThan(0.005);
});

test('a Ready Player Me face gives all five parts, and its lips are not welded shut', async (context) => {
  const { parts } = await split(context, needShared(context, 'data/characters/gltf/rpm-brunette-t.glb'));
  expect(Object.keys(parts).slice(0, 5)).toEqual(FACE_PARTS);
  expect(parts.Tongue.shapes).toContain('tongueOut');
  expect(parts.LowerTeeth.shapes).toContain('jawOpen');
  expect(parts.LowerTeeth.shapes).not.toContain('tongueOut');
});

/** Every triangle has vertices of its own, each a little astray. */
function ball(centre: number[], radii: number[]): Piece {
  const { positions, indices } = primitiveTriangles({ kind: 'sphere', radius: 1 });
  const points = [...indices].map((at, corner) =>
    centre.map((value, axis) => value + radii[axis] * positions[at * 3 + axis] + 2e-5 * Math.sin(corner + axis)),
  );
  return { points, triangles: [...points.keys()] };
}

/** Half a ring of quads, open to the back. */
function arch(height: number, radius: number): Piece {
  const angles = Array.from({ length: 9 }, (_, at) => (at * Math.PI) / 8);
  const points = angles.flatMap((angle) =>
    [0, 0.008].map((up) => [radius * Math.cos(angle), height + up, 0.04 + radius * Math.sin(angle)]),
  );
  return { points, triangles: angles.slice(1).flatMap((_, at) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * at + corner)) };
}

test('a face without telling names is split by shape, and its teeth are bridged from front to back', async (context) => {
  const maker = new AvatarMaker();
  const head = maker.node('Head', maker.node('Neck', undefined, [0, 1.4, 0]), [0, 0.1, 0]);
  const eyes = [1, -1].map((side) => maker.node(`Eye${side}`, head, [0.03 * side, 0.1, 0.07]));
  const shapes = { talk: ([, y]: number[]) => [0, y < 1.55 ? -0.01 : 0, 0] };
  const onHead = [ball([0, 1.6, 0], [0.09, 0.12, 0.1]), ball([0, 1.545, 0.05], [0.012, 0.003, 0.015])];
  onHead.push(arch(1.552, 0.025), arch(1.536, 0.025), arch(1.536, 0.022));
  const inEyes = [1, -1].map((side, at) => ({
    ...ball([0.03 * side, 1.6, 0.07], [0.01, 0.01, 0.01]),
    weights: { [at + 1]: 1 },
  }));
  const glint = { ...ball([0.03, 1.6, 0.12], [0.001, 0.001, 0.001]), weights: { 1: 1 } };
  const pieces = [...onHead.map((piece) => ({ ...piece, weights: { 0: 1 } })), ...inEyes, glint];
  maker.mesh(
    maker.node('mesh'),
    pieces.map((piece) => ({ ...piece, shapes })),
    maker.skin([head, ...eyes]),
  );

  const { parts, report } = await split(context, await maker.save(join(scratchFolder(), 'bust.glb')));
  expect(Object.keys(parts)).toEqual([...FACE_PARTS, 'mesh', 'LoosePieces']);
  expect(parts.LowerTeeth).toMatchObject({
    faces: 34,
    bridges: 2,
    centre: [expect.anything(), expect.closeTo(1.54, 3), expect.anything()],
  });
  expect(parts.Tongue.centre[1]).toBeCloseTo(1.545, 3);
  expect(report).toMatch(
    /LeftEye: .*1 distant piece left in LoosePieces\n.*\nLowerTeeth: .*1 gap of up to 3\.0 mm bridged/,
  );
});

test('the command reports the parts that an avatar lacks, and refuses a robot', async () => {
  const output = join(scratchFolder(), 'a.usda');
  expect((await standin('convert', 'mannequin', '--audio2face', '-o', output)).stdout).toMatch(
    /^Head: \d+ .*Tongue: not found\n$/s,
  );
  expect(await standin('convert', 'stand', '--audio2face', '-o', output)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no face/),
  });
});
