import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { openCharacter } from '../../../src/formats/open-character.js';
import { findHumanoid, whyNotHumanoid } from '../../../src/recognise/humanoid/humanoid.js';
import { readName } from '../../../src/body/vocabulary.js';
import { uprightRig } from '../../../src/recognise/humanoid/upright.js';
import { Y_UP_BASIS } from '../../../src/rig/rig.js';
import { needShared, needSharedFiles } from '../../support/needs.js';
import { degreesBetween } from '../../support/retargeting.js';
import {
  animeRig,
  bipedRig,
  dogRig,
  genesisRig,
  oddFrame,
  plainRig,
  poseOf,
  reshape,
  rigOf,
  turn,
  unnamed,
  unrealRig,
  worldOf,
} from '../../support/rigs.js';

const LIMB_BONES = ['UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot'].flatMap((bone) => [
  `left${bone}`,
  `right${bone}`,
]);
const pick = (bones, names) => names.map((name) => bones[name]);

test.each([
  ['mixamorig:LeftForeArm', 'left', 'forearm'],
  ['DEF-upper_arm.R', 'right', 'arm'],
  ['lfemur', 'left', 'thigh'],
  ['RIGHTHAND', 'right', 'hand'],
  ['CC_Base_L_Calf', 'left', 'shin'],
  ['J_Bip_R_Ring1', 'right', 'ring'],
  ['leftThumbMetacarpal', 'left', 'thumb'],
  ['index_metacarpal_l', 'left', 'palm'],
  ['LowerBack', undefined, undefined],
  ['Armature', undefined, undefined],
  ['右ひざ', 'right', 'shin'],
])('the name %s tells its side and part', (name, side, part) => {
  expect(readName(name)).toMatchObject({ side, part });
});

describe.each([
  [
    'Mixamo',
    plainRig,
    'Hips,Chest,Head,LeftShoulder,LeftArm,LeftForeArm,RightHand,LeftUpLeg,RightLeg,LeftFoot,LeftToeBase',
  ],
  ['Genesis', genesisRig, 'hip,chestUpper,head,lCollar,lShldrBend,lForearmBend,rHand,lThighBend,rShin,lFoot,lToe'],
  ['Unreal', unrealRig, 'pelvis,spine_05,head,clavicle_l,upperarm_l,lowerarm_l,hand_r,thigh_l,calf_r,foot_l,ball_l'],
  ['Biped', bipedRig, 'Pelvis,Neck,Head,L Clavicle,L UpperArm,L Forearm,R Hand,L Thigh,R Calf,L Foot,L Toe0'],
  ['MMD', animeRig, 'センター,上半身2,頭,左肩,左腕,左ひじ,右手首,左足,右ひざ,左足首,左つま先'],
])('a %s skeleton', (_style, build, expected) => {
  const rig = build();

  test('is recognised', () => {
    const { bones, chest } = findHumanoid(rig);
    const limbs = [
      'leftShoulder',
      'leftUpperArm',
      'leftLowerArm',
      'rightHand',
      'leftUpperLeg',
      'rightLowerLeg',
      'leftFoot',
      'leftToes',
    ];
    const names = [bones.hips, chest, bones.head, ...pick(bones, limbs)].map((node) =>
      rig.names[node].replace('Bip01 ', ''),
    );
    expect(names.join()).toBe(expected);
  });

  test('has the same limbs without its names, whichever way it faces and however its bones are turned', () => {
    const turned = { ...reshape(unnamed(rig), undefined, oddFrame), basis: { rotation: turn('z', 180), scale: 100 } };
    expect(pick(findHumanoid(turned).bones, LIMB_BONES)).toEqual(pick(findHumanoid(rig).bones, LIMB_BONES));
  });
});

test('fingers start at the knuckles, with or without names', () => {
  const rig = genesisRig();
  const fingers = ['leftThumbMetacarpal', 'leftIndexProximal', 'rightMiddleIntermediate', 'rightLittleDistal'];
  for (const { bones } of [findHumanoid(rig), findHumanoid(unnamed(rig))]) {
    expect(pick(bones, fingers).map((node) => rig.names[node])).toEqual(['lThumb1', 'lIndex1', 'rMid2', 'rPinky3']);
  }
});

test('sides that are named the wrong way round follow the feet', () => {
  const rig = plainRig();
  const names = rig.names.map((name) => name.replace(/Left|Right/, (side) => (side === 'Left' ? 'Right' : 'Left')));
  expect(findHumanoid({ ...rig, names }).bones).toEqual(findHumanoid(rig).bones);
});

test('declared bones win over names, and the rest are found around them', () => {
  const rig = genesisRig();
  const { bones } = findHumanoid(rig, { leftLowerArm: rig.names.indexOf('lForearmTwist') });
  const names = pick(bones, ['leftUpperArm', 'leftLowerArm', 'leftHand']).map((node) => rig.names[node]);
  expect(names).toEqual(['lShldrBend', 'lForearmTwist', 'lHand']);
});

test('a dog, a hand and a rope are not humanoids, and each is told why', () => {
  const hand = rigOf(
    ['a', 'b'],
    '> palm 0 0 0\npalm > %1 .1 .01 0 > %2 .04 0 0 > %3 .03 0 0\npalm > %4 .1 .03 0 > %5 .04 0 0 > %6 .03 0 0',
  );
  expect(whyNotHumanoid(dogRig())).toBe('it stands on four legs');
  expect(whyNotHumanoid(unnamed(dogRig()))).toBe('it stands on four legs');
  expect(whyNotHumanoid(hand)).toMatch(/no pair of arms/);
  expect(whyNotHumanoid(rigOf([], '> a 0 0 0 > b 0 0 1 > c 0 0 1'))).toMatch(/no pair of arms/);
  expect(findHumanoid(dogRig())).toBeUndefined();
});

test('the T-pose of an A-pose with bent elbows and flat, parted feet is the T-pose that it was bent from', () => {
  const rig = plainRig();
  const bent = {
    LeftArm: turn('x', -45),
    LeftForeArm: turn('z', -30),
    LeftUpLeg: turn('x', 8),
    LeftFoot: turn('x', -8),
  };
  const rested = reshape(rig, poseOf(rig, bent), oddFrame);
  const { positions } = worldOf(rested, findHumanoid(rested).tPose);
  worldOf(rig).positions.forEach((position, node) =>
    expect(vec3.distance(position, positions[node])).toBeLessThan(1e-9),
  );
});

test('uprightRig stands a figure up and brings it to metres, and leaves a dog alone', () => {
  const { basis } = uprightRig({ ...plainRig(), basis: { rotation: Y_UP_BASIS.rotation, scale: 100 } });
  expect(degreesBetween(basis.rotation, turn('x', 0))).toBeLessThan(1e-9);
  expect(basis.scale).toBeCloseTo(1);
  const dog = dogRig();
  expect(uprightRig(dog)).toBe(dog);
});

test('real skeletons have the same knees, elbows, wrists and ankles without their names', async (context) => {
  const paths = [
    ...needSharedFiles(context, 'data/motion/bvh', /\.bvh$/),
    ...needSharedFiles(context, 'data/characters/vrm', /\.vrm$/),
  ];
  const joints = LIMB_BONES.slice(2).filter((bone) => !bone.endsWith('UpperLeg'));
  for (const path of paths) {
    const { rig, declaredBones } = await openCharacter(path);
    expect(pick(findHumanoid(unnamed(rig)).bones, joints), path).toEqual(
      pick(findHumanoid(rig, declaredBones).bones, joints),
    );
  }
  const fox = await openCharacter(needShared(context, 'data/characters/gltf/Fox-reexport.glb'));
  expect(whyNotHumanoid(fox.rig)).toBe('it stands on four legs');
});

test('a dummy that is named after the joint below it is not that joint', () => {
  expect(['__UpLeg_L', 'UpLeg_L'].map((name) => readName(name).part)).toEqual([undefined, 'thigh']);
});
