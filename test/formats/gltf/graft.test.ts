import { expect, test } from 'vitest';
import { memorySource } from '../../../src/formats/bytes.js';
import { openGlbWriter } from '../../../src/formats/gltf/glb-writer.js';
import { openGltfRecording } from '../../../src/formats/gltf/recording.js';
import { editGlb, jsonOf, largestGap, loadInThree, mannequin, readGlb } from '../../support/gltf.js';
import { validatorErrors, wrapScene, writeMotion } from '../../support/gltf.js';
import { perform, planFor, walk } from '../../support/retargeting.js';

const bones = mannequin.declaredBones;
const { placeOf } = await loadInThree(mannequin.looks.glb);
const sided = (names: Record<string, string>) =>
  Object.entries(names).flatMap(([bone, name]) => [
    [`left${bone}`, `${name}.L`],
    [`right${bone}`, `${name}.R`],
  ]);

/** The mannequin under other names, with some bones hanging from a turned and scaled root. */
const loosened = (names, loose: RegExp) =>
  editGlb(mannequin.looks.glb, (json) => {
    for (const [bone, name] of names) json.nodes[bones[bone]].name = name;
    const root = { name: 'root', rotation: [0, 1, 0, 0], scale: [2, 2, 2], children: [] };
    for (const [, index] of Object.entries(bones).filter(([bone]) => loose.test(bone))) {
      const parent = json.nodes.find((node) => node.children?.includes(index));
      parent.children = parent.children.length > 1 ? parent.children.filter((child) => child !== index) : undefined;
      const [x, y, z] = placeOf(index);
      const undone = { translation: [-x / 2, y / 2, -z / 2], rotation: [0, 1, 0, 0], scale: [0.5, 0.5, 0.5] };
      Object.assign(json.nodes[index], undone);
      root.children.push(index);
    }
    delete json.skins[0].skeleton;
    const meshes = json.scenes[0].nodes.filter((node) => node !== bones.hips);
    const armature = { name: 'rig', children: [bones.hips, json.nodes.push(root) - 1] };
    json.scenes[0].nodes = [json.nodes.push(armature) - 1, ...meshes];
  });

const legs = { UpperLeg: 'thigh', LowerLeg: 'shin', Foot: 'foot', Toes: 'toe' };
const arms = { Shoulder: 'shoulder', UpperArm: 'upper_arm', LowerArm: 'forearm', Hand: 'hand' };
const trunk = ['hips', 'spine', 'chest', 'upperChest', 'neck', 'head'].map((bone, at) => [bone, `spine.00${at}`]);
const rigify = [...trunk, ...sided({ ...legs, ...arms })].map(([bone, name]) => [bone, `DEF-${name}`]);

test.for([
  ['feet and hands that hang from the root', loosened(sided({ ...legs, ...arms }), /Foot|Hand/)],
  ["Rigify's separate chains", loosened(rigify, /UpperLeg|UpperArm|Shoulder|Eye/)],
])('%s move with the body, under their own parents in the file', async ([, bytes]) => {
  const character = await readGlb(bytes);
  const bodies = walk(20).map(({ body }) => body);
  const exported = async (avatar) => {
    const poses = perform(avatar, bodies).map(({ pose }) => pose);
    return writeMotion(openGlbWriter, avatar, poses, planFor(avatar).humanoid.channels);
  };
  const files = [await exported(character), await exported(mannequin)];
  expect(await validatorErrors(files[0])).toEqual([]);
  expect(jsonOf(files[0]).nodes).toEqual(jsonOf(bytes).nodes);

  const [loose, joined] = await Promise.all(files.map(loadInThree));
  for (const three of [loose, joined]) three.play(1.5);
  const places = (three) => Object.values(bones).flatMap(three.placeOf);
  expect(largestGap(places(loose), places(joined))).toBeLessThan(1e-4);

  const played = [];
  for (const file of files) {
    const frames = (await openGltfRecording(memorySource('take.glb', file), 'take.glb', {})).frames();
    const joints = [];
    for await (const { bodies } of frames) joints.push(...bodies[0].joints.flatMap(({ position }) => [...position]));
    played.push(joints);
  }
  expect(largestGap(played[0], played[1])).toBeLessThan(1e-3);
});

test("a foot's control stays where it is if the leg has a foot of its own", async () => {
  const bytes = editGlb(loosened(sided(legs), /^$/), (json) => {
    const control = json.nodes.push({ name: 'Foot_Control.L', translation: placeOf(bones.leftFoot) }) - 1;
    json.nodes.find(({ name }) => name === 'rig').children.push(control);
  });
  const { names, parents } = (await readGlb(bytes)).rig;
  expect(names[parents[names.indexOf('Foot_Control.L')]]).toBe('rig');
});

test('a mirrored avatar walks as the original does, with its sides exchanged', async () => {
  const mirrored = await readGlb(editGlb(mannequin.looks.glb, (json) => wrapScene(json, { scale: [-1, 1, 1] })));
  const bodies = walk(20).map(({ body }) => body);
  const hands = [];
  for (const [avatar, hand] of [
    [mirrored, bones.rightHand],
    [mannequin, bones.leftHand],
  ]) {
    const poses = perform(avatar, bodies).map(({ pose }) => pose);
    const three = await loadInThree(await writeMotion(openGlbWriter, avatar, poses, planFor(avatar).humanoid.channels));
    three.play(1.5);
    hands.push(three.placeOf(hand));
  }
  expect(largestGap(hands[0], hands[1])).toBeLessThan(1e-4);
});
