import { readFileSync } from 'node:fs';
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { memorySource } from '../../../src/formats/bytes.js';
import { readBvhCharacter } from '../../../src/formats/bvh/character.js';
import { decodeGlb } from '../../../src/formats/gltf/container.js';
import { withoutMeshes } from '../../../src/formats/display.js';
import { openGlbWriter } from '../../../src/formats/gltf/glb-writer.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import { createPose } from '../../../src/rig/pose.js';
import { NodeKind } from '../../../src/rig/rig.js';
import {
  bentPose,
  editGlb,
  jsonOf,
  largestGap,
  loadInThree,
  mannequin,
  mannequinVrm,
  readGlb,
  validatorErrors,
  wrapScene,
  writeMotion,
} from '../../support/gltf.js';
import { needSharedFiles } from '../../support/needs.js';

const variant = (change) => readGlb(editGlb(mannequin.looks.glb, change));
const BVH = `HIERARCHY
ROOT a { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
JOINT b { OFFSET 0 40 5 CHANNELS 3 Zrotation Xrotation Yrotation End Site { OFFSET 30 0 0 } } }
MOTION
Frames: 1
Frame Time: 0.1
0 0 0 0 0 0 0 0 0
`;

const FACING_Z = ([x, y, z]) => [y, z, x];
const FACING_MINUS_Z = ([x, y, z]) => [-y, z, -x];
const FACING_X = ([x, y, z]) => [x, z, -y];

test.for([
  ['the mannequin', () => mannequin, FACING_Z],
  ['a VRM 0.x', () => readGlb(mannequinVrm(0)), FACING_MINUS_Z],
  [
    'an avatar that a matrix turns sideways',
    () => variant((json) => wrapScene(json, { matrix: [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1] })),
    FACING_X,
  ],
  [
    'a Z-up avatar',
    () => variant((json) => wrapScene(json, { rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] })),
    FACING_Z,
  ],
  ['an avatar saved in mid-stride', () => variant((json) => (json.nodes[2].rotation = [0.6, 0, 0, 0.8])), FACING_Z],
  ['the cylinder', () => openCharacter('cylinder'), FACING_Z],
  ['the music stand', () => openCharacter('stand'), FACING_X],
  ['a BVH skeleton', () => readBvhCharacter(memorySource('a.bvh', BVH)), FACING_Z],
])('three.js plays %s where the poses put it, Y-up and facing as its file does', async ([, open, toFile]) => {
  const character = await open();
  const { rig, looks } = character;
  const bones = [...rig.names.keys()].filter((node) => !/^(Shell|Core|Eyes|tube|plate)$/.test(rig.names[node]));
  const rotations = bones.filter((node) => rig.kinds[node] === NodeKind.free && rig.names[node] !== 'Spine1');
  const poses = [1, 2, 3].map((seed) => bentPose(rig, seed, rotations));
  const bytes = await writeMotion(openGlbWriter, character, poses, { rotations });
  expect(await validatorErrors(bytes)).toEqual([]);
  expect(jsonOf(bytes).meshes.length).toBeGreaterThan(0);
  const { play, placeOf } = await loadInThree(bytes);
  poses.forEach((pose, frame) => {
    play(frame / 10);
    const { positions } = forwardKinematics(createWorldPose(rig), rig, pose);
    const played = bones.flatMap((node) => placeOf(looks.gltfNodes?.[node] ?? node));
    expect(
      largestGap(
        played,
        bones.flatMap((node) => toFile(positions[node])),
      ),
    ).toBeLessThan(1e-4);
  });
});

test('an avatar in centimetres keeps its units, and travels in them', async () => {
  const character = await variant((json) => wrapScene(json, { scale: [100, 100, 100] }));
  const pose = createPose(character.rig);
  vec3.set(pose.rootPosition, 2, 0, 0);
  const { play, placeOf } = await loadInThree(await writeMotion(openGlbWriter, character, [pose]));
  play(0);
  expect(largestGap(placeOf(0), [0, 97, 200])).toBeLessThan(1e-3);
});

test('expressions become blend shape weights, even one that starts late', async () => {
  const character = await readGlb(mannequinVrm(1));
  const faces = [{}, { happy: 1 }, { happy: 0.5, EYEBLINKRIGHT: 0.75, unknown: 1 }, { happy: 1, blink: 1 }];
  const poses = faces.map((face) => ({ ...createPose(character.rig), expressions: new Map(Object.entries(face)) }));
  const bytes = await writeMotion(openGlbWriter, character, poses);
  expect(await validatorErrors(bytes)).toEqual([]);
  const weights = (await loadInThree(bytes)).gltf.animations[0].tracks.find(
    ({ name }) => name === 'Eyes.morphTargetInfluences',
  );
  expect([...weights.values]).toEqual([0, 0, 0.5, 0, 0.25, 0.75, 1, 1]);
});

test('repeated times, and a character that does not move, still give a valid file with every frame', async () => {
  const times = [0, 0, 0.1, 0.1, 5000, 5000];
  const bytes = await writeMotion(
    openGlbWriter,
    mannequin,
    times.map(() => createPose(mannequin.rig)),
    { times, root: false },
  );
  expect(await validatorErrors(bytes)).toEqual([]);
  expect(largestGap((await loadInThree(bytes)).gltf.animations[0].tracks[0].times, times)).toBeLessThan(0.002);
});

test('real avatars keep all that they hold, get the animation last, and gain no validator error', async (context) => {
  for (const path of needSharedFiles(context, 'data/characters', /(gltf|vrm)\/.*\.(glb|vrm)$/)) {
    const character = await openCharacter(path);
    const rotations = [...character.rig.names.keys()].slice(1, 15);
    const pose = bentPose(character.rig, 1, rotations);
    pose.expressions.set('aa', 1);
    const bytes = await writeMotion(openGlbWriter, character, [createPose(character.rig), pose], { rotations });
    const original = new Uint8Array(readFileSync(path));
    const known = new Set(await validatorErrors(original));
    expect(
      (await validatorErrors(bytes)).filter((error) => !known.has(error)),
      path,
    ).toEqual([]);
    const [before, after] = [decodeGlb(original, path), decodeGlb(bytes, path)];
    for (const part of ['extensions', 'meshes', 'materials', 'textures', 'images', 'skins'])
      expect(after.json[part], path).toEqual(before.json[part]);
    const { byteLength } = before.json.buffers[0];
    expect(Buffer.compare(after.binary.subarray(0, byteLength), before.binary.subarray(0, byteLength))).toBe(0);
    expect(after.json.animations).toEqual([...before.json.animations, expect.objectContaining({ name: 'take' })]);
  }
});

test('a robot takes its mesh files along', async (context) => {
  const path = needSharedFiles(context, 'data/characters', /poppy.*\.urdf$/i)[0];
  const character = await openCharacter(path);
  const bytes = await writeMotion(openGlbWriter, character, [bentPose(character.rig, 1)]);
  expect(await validatorErrors(bytes)).toEqual([]);
  expect(jsonOf(bytes).meshes.length).toBe(new Set(character.looks.visuals.map(({ node }) => node)).size);
});

test('a hidden mesh is left out, with its blend shapes', async () => {
  const avatar = await readGlb(mannequinVrm(1));
  const { nodes, meshes } = jsonOf(avatar.looks.glb);
  const face = nodes.find(({ mesh }) => meshes[mesh]?.primitives[0].targets).name;
  const character = withoutMeshes(avatar, [avatar.rig.names.indexOf(face)]);
  const pose = createPose(character.rig);
  pose.expressions.set('happy', 1);
  const bytes = await writeMotion(openGlbWriter, character, [pose]);
  expect(jsonOf(bytes).nodes.find(({ name }) => name === face).mesh).toBeUndefined();
  expect(character.surface.map(({ mesh }) => mesh)).not.toContain(face);
  expect(await validatorErrors(bytes)).toEqual([]);
});
