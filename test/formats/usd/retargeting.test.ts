import { expect, test } from 'vitest';
import { openCharacter } from '../../../src/formats/open-character.js';
import { controlRig } from '../../../src/formats/usd/retargeting.js';
import { Skeleton } from '../../../src/formats/usd/skeleton.js';
import { findHumanoid } from '../../../src/recognise/humanoid/humanoid.js';
import { editGlb, mannequin } from '../../support/gltf.js';
import { writeScratch } from '../../support/performing.js';

test("fingers' tags count from the bone in the palm, so that a knuckle is 2 with or without one", async () => {
  const withPalm = editGlb(mannequin.looks.glb, ({ nodes }) => {
    const { leftHand, leftIndexProximal } = mannequin.declaredBones;
    const palm = nodes.push({ name: 'palm', children: [leftIndexProximal] }) - 1;
    nodes[leftHand].children = nodes[leftHand].children.map((node) => (node === leftIndexProximal ? palm : node));
  });
  const { rig } = await openCharacter(writeScratch('a.glb', withPalm));
  const skeleton = new Skeleton(rig, { needed: new Set(rig.names.keys()) });
  const tags = JSON.parse(controlRig(skeleton, findHumanoid(rig)!)[0].split(' = ')[1]);
  const bones = (finger: string) => [1, 2, 3, 4].map((number) => skeleton.joints[tags.indexOf(finger + number)]?.label);
  // The mannequin's own names count from the knuckle.
  expect(['LeftHandIndex', 'RightHandPinky', 'LeftHandThumb'].map(bones)).toEqual([
    ['palm', 'LeftHandIndex1', 'LeftHandIndex2', 'LeftHandIndex3'],
    [undefined, 'RightHandPinky1', 'RightHandPinky2', 'RightHandPinky3'],
    ['LeftHandThumb1', 'LeftHandThumb2', 'LeftHandThumb3', undefined],
  ]);
});
