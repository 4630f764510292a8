import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unzipSync } from 'fflate';
import { mat4, quat, vec3 } from 'gl-matrix';
import { expect, test, type TestContext } from 'vitest';
import { demoRecording } from '../../../src/body/demo.js';
import { memorySource } from '../../../src/formats/bytes.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { repairUsd } from '../../../src/formats/usd/repair/repair.js';
import { convertToUsd } from '../../../src/formats/usd/writer.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import { createPose } from '../../../src/rig/pose.js';
import { loadCast } from '../../../src/stage/cast.js';
import { mapRecording } from '../../../src/batch/map-recording.js';
import { Pipeline } from '../../../src/pipeline/pipeline.js';
import { run, scratchFolder, standin } from '../../support/command.js';
import { needShared, needSharedFiles, needTool } from '../../support/needs.js';
import { largestGap, readUsd, type UsdStage } from '../../support/usd.js';
import {
  AvatarMaker,
  openOnce,
  openUntextured,
  ourSkinning,
  skinningError,
  stirredPose,
  toUsdAxes,
  triangleAt,
  writeTake,
} from './avatars.js';

const TIMES = [0, 0.4, 1];
const EXPRESSIONS = ['aa', 'blink', 'happy', 'tongueOut', 'smile'];
const MILLIMETRE = 0.001;

const skeletonOf = (stage: UsdStage) => Object.values(stage.prims).find(({ type }) => type === 'Skeleton')!;

/** Writes each avatar in motion, and has OpenUSD validate and skin it. */
async function expectSameSkinning(context: TestContext, paths: string[], describe = ['Skeleton']) {
  const folder = scratchFolder();
  const takes = [];
  for (const [index, path] of paths.entries()) {
    const character = await openUntextured(path);
    const file = join(folder, `${index}.usdz`);
    const poseAt = (time: number) => stirredPose(character, time, EXPRESSIONS);
    await writeTake(file, character, TIMES, poseAt);
    takes.push({ file, ours: TIMES.map(poseAt).map(await ourSkinning(character)) });
  }
  const stages = await readUsd(
    context,
    takes.map(({ file }) => ({ file, times: TIMES, describe, check: true })),
  );
  for (const [index, stage] of stages.entries()) {
    expect(stage, paths[index]).toMatchObject({ faults: [], upAxis: 'Y', metersPerUnit: 1, duration: 1 });
    for (const [at, sample] of stage.samples.entries())
      expect(skinningError(takes[index].ours[at], sample), paths[index]).toBeLessThan(MILLIMETRE);
  }
  return stages;
}

test('OpenUSD skins every real avatar to within 1 mm of our own skinning, blend shapes included', async (context) => {
  await expectSameSkinning(context, needSharedFiles(context, 'data/characters', /\.(glb|vrm)$/));
});

test('every real avatar passes usdchecker, and a humanoid has its tags and a T-pose that faces +Z', async (context) => {
  const folder = scratchFolder();
  const files = [];
  for (const path of needSharedFiles(context, 'data/characters', /\.(glb|vrm)$/)) {
    const file = join(folder, `${basename(path)}.usdz`);
    await convertToUsd({ file, character: await openOnce(path), warn: expect.unreachable });
    expect(await run(needTool(context, 'usdchecker'), ['--strict', file]), path).toMatchObject({ code: 0 });
    if (!/Fox|RiggedSimple/.test(path)) files.push(file);
  }
  const stages = await readUsd(
    context,
    files.map((file) => ({ file, times: [], describe: ['Skeleton'] })),
  );
  for (const [index, stage] of stages.entries()) {
    const [[path, { values, schemas }]] = Object.entries(stage.prims);
    const { joints, 'controlRig:retargetTags': tags, 'controlRig:retargetTransforms': locals } = values;
    expect(path).toMatch(/^\/\w+\/Skeleton$/);
    expect(schemas, path).toContain('ControlRigAPI');
    expect([joints[0], tags[0], tags.length, locals.length]).toEqual(['Root', '', joints.length, joints.length]);
    expect(joints[tags.indexOf('Hips')], path).toMatch(/^Root\/\w+$/);
    expect(new Set(tags).size - 1, path).toBe(tags.filter(Boolean).length);
    const world = (joint: string): mat4 =>
      joint
        ? mat4.multiply([], world(joint.replace(/\/?\w+$/, '')), locals[joints.indexOf(joint)].flat())
        : mat4.create();
    const placeOf = (tag: string) => mat4.getTranslation([], world(joints[tags.indexOf(tag)]));
    const direction = (from: string, to: string) => vec3.normalize([], vec3.subtract([], placeOf(to), placeOf(from)));
    expect(direction('LeftArm', 'LeftHand')[0], files[index]).toBeGreaterThan(0.98);
    expect(direction('RightArm', 'RightForeArm')[0], files[index]).toBeLessThan(-0.98);
    expect(direction('LeftLeg', 'LeftFoot')[1], files[index]).toBeLessThan(-0.95);
    expect(vec3.distance(placeOf('Chest'), placeOf('LeftFoot')), files[index]).toBeLessThan(2.2);
  }
});

test('a rootless export of the VRoid avatar skins as before once it is repaired', async (context) => {
  const character = await openUntextured(needShared(context, 'data/characters/gltf/vroid-talkinghead.glb'));
  const [whole, rootless, repaired] = ['a', 'b', 'c'].map((name) => join(scratchFolder(), `${name}.usda`));
  await writeTake(whole, character, TIMES, (time) => stirredPose(character, time, EXPRESSIONS));
  // As Omniverse's converter leaves it: the first mesh lists its joints, after an empty entry where the root was.
  const removeRoot = `
import sys
from pxr import Usd, UsdSkel
stage = Usd.Stage.Open(sys.argv[1])
for prim in stage.Traverse():
    for name in "joints bindTransforms restTransforms rotations translations scales standin:sourceNames controlRig:retargetTags controlRig:retargetTransforms".split():
        attribute = prim.GetAttribute(name)
        for time in (attribute.GetTimeSamples() or [Usd.TimeCode.Default()]) if attribute and attribute.HasAuthoredValue() else []:
            values = list(attribute.Get(time))[1:]
            attribute.Set([path[5:] for path in values] if name == "joints" else values, time)
    if prim.IsA(UsdSkel.Skeleton):
        joints = list(prim.GetAttribute("joints").Get())
    elif prim.GetName() == "Body":
        UsdSkel.BindingAPI(prim).CreateJointsAttr([""] + joints)
    elif prim.GetTypeName() == "Mesh":
        indices = prim.GetAttribute("primvars:skel:jointIndices")
        indices.Set([max(index - 1, 0) for index in indices.Get()])
stage.GetRootLayer().Export(sys.argv[2])`;
  expect(await run(needTool(context, 'python'), ['-c', removeRoot, whole, rootless])).toMatchObject({ code: 0 });
  const { pieces } = await repairUsd(memorySource(rootless, readFileSync(rootless)));
  writeFileSync(repaired, Buffer.concat([...pieces]));
  const jobs = [rootless, repaired].map((file) => ({ file, times: TIMES, describe: ['Skeleton'] }));
  const [before, after] = await readUsd(context, jobs);
  expect(skeletonOf(before).values.joints[0]).toBe('Hips');
  expect(skeletonOf(after).values['controlRig:retargetTags'].slice(0, 2)).toEqual(['', 'Hips']);
  for (const [at, { points }] of before.samples.entries())
    expect(
      skinningError(
        Object.values(points).map((own) => [...own]),
        after.samples[at],
      ),
    ).toBeLessThan(1e-6);
});

/** An armature with a chain of six bones, a skinned mesh with six weights a vertex, and a hat. */
function chain(armatureScale: [number, number, number], boneScale: [number, number, number] = [1, 1, 1]) {
  const maker = new AvatarMaker();
  const armature = maker.node('Armature', undefined, [0.2, 0, 0]).setScale(armatureScale);
  armature.setRotation(quat.fromEuler([], -90, 20, 0) as any);
  const bones = [armature];
  for (let at = 0; at < 6; at++) bones.push(maker.node(`b${at}`, bones[at], [0, 0, 0.3 / Math.abs(armatureScale[2])]));
  bones.shift();
  bones[2].setScale(boneScale);
  const weights = { 0: 0.1, 1: 0.2, 2: 0.1, 3: 0.3, 4: 0.1, 5: 0.2 };
  const shapes = { smile: () => [0, 0.2, 0.1], unused: () => [0, 0, 0] };
  const pieces = [
    { ...triangleAt(0, 1, 0), weights, shapes },
    { ...triangleAt(0, 1.8, 0), weights: { 5: 1 }, shapes },
  ];
  maker.mesh(maker.node('body', armature), pieces, maker.skin(bones));
  maker.mesh(maker.node('hat', bones[5], [0.1, 0, 0]).setScale([-1, 2, 1]), [{ ...triangleAt(0, 0, 0), shapes }]);
  return { maker, bones };
}

test('scaled armatures, six weights, rigid meshes and skins bound in different poses all skin alike', async (context) => {
  const twoPoses = chain([1, 1, 1]);
  twoPoses.bones[3].setRotation(quat.fromEuler([], 40, 0, 0) as any);
  const coat = twoPoses.maker.skin(twoPoses.bones.slice(1).reverse(), mat4.fromScaling([], [2, 2, 2]));
  twoPoses.maker.mesh(twoPoses.maker.node('coat'), [{ ...triangleAt(0, 0.7, 0), weights: { 0: 0.5, 4: 0.5 } }], coat);
  const hidden = chain([1, 1, 1]);
  hidden.bones[4].setScale([0, 0, 0]);
  const rigid = new AvatarMaker();
  rigid.mesh(rigid.node('arm', rigid.mesh(rigid.node('base'), [triangleAt(0, 0, 0)]), [0, 1, 0]), [
    triangleAt(1, 0, 0),
  ]);
  const scaled = [chain([0.01, 0.01, 0.01]), chain([1.1, 0.7, 1.3], [1, 1.37, 0.6]), chain([-1, 1, 1], [3, 3, 3])];
  const makers = [...[...scaled, twoPoses, hidden].map(({ maker }) => maker), rigid];
  const folder = scratchFolder();
  const paths = await Promise.all(makers.map((maker, at) => maker.save(join(folder, `${at}.glb`))));
  const [centimetres] = await expectSameSkinning(context, [...paths, 'mannequin', 'cylinder']);
  const { joints, restTransforms, bindTransforms } = skeletonOf(centimetres).values;
  expect(joints.slice(0, 2)).toEqual(['Root', 'Root/b0']);
  for (const matrix of [restTransforms, bindTransforms].flatMap((matrices) => matrices.slice(0, 7)))
    expect(mat4.determinant(matrix.flat())).toBeCloseTo(1, 4);
});

test('shapes of one name part ways where a VRM weights them differently, and keep their resting weights', async (context) => {
  const { maker } = chain([1, 1, 1]);
  const path = await maker.save(join(scratchFolder(), 'a.vrm'), (json) => {
    const [body, hat] = ['body', 'hat'].map((name) => json.nodes.findIndex((node: any) => node.name === name));
    const morphTargetBinds = [
      { node: body, index: 0, weight: 0.9 },
      { node: hat, index: 0, weight: 0.2 },
    ];
    json.extensions = { VRMC_vrm: { expressions: { preset: { happy: { morphTargetBinds } } } } };
    json.meshes[json.nodes[hat].mesh].weights = [0.1, 0];
  });
  const [stage] = await expectSameSkinning(context, [path], ['SkelAnimation']);
  expect(Object.values(stage.prims)[0].values.blendShapes).toEqual(['smile', 'unused', 'smile_2']);
});

test('names with spaces, colons, quotes or Japanese give valid, distinct identifiers', async (context) => {
  const names = [
    'a b',
    'a:b',
    'a"b',
    'a_b',
    'a_b_2',
    'A/B',
    '頭',
    '首',
    'u982D',
    '1st',
    '..',
    '"""\n}\\',
    '@x@ <y>',
    '😀',
    'é',
  ];
  names.push('Root', 'Skeleton', 'Materials', '__proto__');
  const maker = new AvatarMaker();
  const top = maker.node('top');
  const bones = names.map((name) => maker.node(name, top, [0, 1, 0]));
  const skin = maker.skin([top, ...bones]);
  const shapes = Object.fromEntries(names.map((name) => [name, () => [0, 0.1, 0]]));
  const pieces = names.map((name, at) => {
    return { ...triangleAt(at, 0, 0), weights: { [at + 1]: 1 }, shapes, material: maker.document.createMaterial(name) };
  });
  bones.forEach((bone, at) => maker.mesh(bone, at === 0 ? pieces : [pieces[at]], skin));
  const path = await maker.save(join(scratchFolder(), '私の "avatar".glb'));
  const [stage] = await expectSameSkinning(context, [path], ['Skeleton', 'Material', 'Mesh']);
  const { joints, 'standin:sourceNames': sourceNames } = skeletonOf(stage).values;
  const leaves = joints.map((joint: string) => joint.split('/').at(-1));
  const ofType = (wanted: string) => Object.entries(stage.prims).filter(([, { type }]) => type === wanted);
  const shapeNames = ofType('Mesh')[0][1].values['skel:blendShapes'];
  expect(sourceNames.slice(2)).toEqual(names);
  for (const group of [leaves.slice(2), shapeNames, ofType('Material').map(([at]) => basename(at))]) {
    expect(new Set(group).size).toBe(names.length);
    for (const name of group) expect(name).toMatch(/^[A-Za-z_]\w*$/);
  }
  expect(ofType('Material').map(([at, { displayName }]) => displayName || basename(at))).toEqual(names);
});

test("an avatar's licence travels on the layer and on the top prim, in both versions of VRM", async (context) => {
  const metas = {
    VRM: { title: '娘 "A"', author: 'x\ny', licenseName: 'CC_BY' },
    VRMC_vrm: { authors: ['a', 'b'], allowRedistribution: false, copyrightInformation: '© a' },
  };
  const jobs = [];
  for (const [extension, meta] of Object.entries(metas)) {
    const path = join(scratchFolder(), 'a.vrm');
    await chain([1, 1, 1]).maker.save(path, (json) => (json.extensions = { [extension]: { meta } }));
    await convertToUsd({ file: `${path}.usda`, character: await openCharacter(path), warn: expect.unreachable });
    jobs.push({ file: `${path}.usda`, describe: ['SkelRoot'] });
  }
  const [old, current] = await readUsd(context, jobs);
  expect(old.layerData.vrmMeta).toEqual(metas.VRM);
  expect(current.prims['/a'].customData).toMatchObject({ vrmMeta: metas.VRMC_vrm, copyright: '© a' });
});

test('robots and BVH skeletons stand where forward kinematics puts them, at uneven times too', async (context) => {
  const folder = scratchFolder();
  const joint = (name: string, type: string, parent: string) =>
    `<link name="${name}"/><joint name="${name}" type="${type}"><parent link="${parent}"/><child link="${name}"/>
     <origin xyz="0.1 0.2 0.5" rpy="0.3 0 1"/><axis xyz="0 1 0"/><limit lower="-1" upper="1" effort="1" velocity="1"/></joint>`;
  const joints =
    joint('slide', 'prismatic', 'base') + joint('turn', 'revolute', 'slide') + joint('float', 'floating', 'turn');
  writeFileSync(
    join(folder, 'r.urdf'),
    `<robot name="r"><link name="base"/>${joints}${joint('tip', 'fixed', 'float')}</robot>`,
  );
  const paths = [
    join(folder, 'r.urdf'),
    needShared(context, 'data/characters/urdf/urdf_tutorial/urdf/06-flexible.urdf'),
  ];
  paths.push(needSharedFiles(context, 'data/motion/bvh', /\.bvh$/)[0]);
  const times = [0, 0.033, 0.033, 0.071, 0.1, 2.5];
  const characters = await Promise.all(paths.map((path) => openCharacter(path)));
  const jobs = characters.map((_, at) => ({ file: join(folder, `${at}.usda`), times, check: true }));
  for (const [at, character] of characters.entries())
    await writeTake(jobs[at].file, character, times, (time) => stirredPose(character, time));

  for (const [at, { samples, faults }] of (await readUsd(context, jobs)).entries()) {
    const { rig } = characters[at];
    expect(faults).toEqual([]);
    samples.forEach(({ places }, frame) => {
      const { positions } = forwardKinematics(createWorldPose(rig), rig, stirredPose(characters[at], times[frame]));
      const theirs = Object.values(places);
      for (const position of positions.slice(1))
        expect(Math.min(...theirs.map((place) => largestGap(place, toUsdAxes(position))))).toBeLessThan(1e-4);
    });
  }
  expect(readdirSync(join(folder, '1_textures'))).toEqual(['l_finger_color.png', 'l_finger_tip_color.png']);
});

test('map writes the poses of the pipeline, a time code a frame', async (context) => {
  const [cast, recording] = [await loadCast({ character: 'mannequin' }), demoRecording()];
  const file = join(scratchFolder(), 'take.usdz');
  await mapRecording(recording, cast, file, { end: 8 });
  const [pipeline, skin] = [new Pipeline(cast, { kind: recording.kind }), await ourSkinning(cast.character)];
  const ours = new Map<number, number[][]>();
  let count = 0;
  for await (const frame of recording.frames()) {
    if (frame.time > 8) break;
    const { pose } = pipeline.process(frame)[0];
    if (count++ % 200 === 0) ours.set(frame.time, skin(pose));
  }
  const [stage] = await readUsd(context, [{ file, times: [...ours.keys()] }]);
  expect(stage.duration * stage.rate).toBeCloseTo(count - 1);
  expect(skinningError(skin(createPose(cast.character.rig)), stage.samples[1])).toBeGreaterThan(0.1);
  [...ours.values()].forEach((points, at) => expect(skinningError(points, stage.samples[at])).toBeLessThan(MILLIMETRE));
});

test('the command writes a zip that other readers open, and leaves nothing behind when it refuses', async () => {
  const folder = scratchFolder();
  expect(await standin('convert', 'stand', '-o', join(folder, 'a.usdz'))).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(Object.keys(unzipSync(readFileSync(join(folder, 'a.usdz'))))).toEqual([expect.stringMatching(/\.usda$/)]);
  const refusal = await standin('convert', 'cylinder', '-o', join(folder, 'a.usdc'));
  expect(refusal).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: .*\.usdz or \.usda\.\n$/) });
  expect(readdirSync(folder)).toEqual(['a.usdz']);
});
