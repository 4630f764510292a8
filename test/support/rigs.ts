// Skeletons in the styles of several tools, built in code: metres, x forward, y left, z up, standing in T-pose.
import { quat, vec3 } from 'gl-matrix';
import { newQuat, relativeRotation, unrotate } from '../../src/math/rotations.js';
import { DEGREE } from '../../src/math/scalars.js';
import { newVec3 } from '../../src/math/vectors.js';
import { createWorldPose, forwardKinematics } from '../../src/rig/kinematics.js';
import { createPose } from '../../src/rig/pose.js';
import { createRig, freeNodesOf, NodeKind, type Rig } from '../../src/rig/rig.js';

/**
 * Each line is a chain, "parent > name x y z > name x y z", with offsets from the node before. A line with a % is
 * there twice, once for each of `sides`, the second time mirrored.
 */
export function rigOf(sides: readonly string[], text: string): Rig {
  const nodes = [];
  for (const line of text.trim().split('\n')) {
    for (const [index, side] of (line.includes('%') ? sides : ['']).entries()) {
      const [top, ...steps] = line.replaceAll('%', side).split('>');
      let parent = nodes.findIndex(({ name }) => name === top.trim());
      for (const step of steps) {
        const words = step.trim().split(' ');
        const [x, y, z] = words.splice(-3).map(Number);
        parent =
          nodes.push({ name: words.join(' '), parent, kind: NodeKind.free, translation: [x, index ? -y : y, z] }) - 1;
      }
    }
  }
  return createRig(nodes);
}

const fingers = (hand: string, name: (finger: number, joint: number) => string) =>
  [
    `${hand} > ${name(0, 1)} .03 .02 0 > ${name(0, 2)} .025 .025 0 > ${name(0, 3)} .02 .02 0`,
    ...[1, 2, 3, 4].map(
      (at) => `${hand} > ${name(at, 1)} ${(2 - at) * 0.02} .09 0 > ${name(at, 2)} 0 .04 0 > ${name(at, 3)} 0 .025 0`,
    ),
  ].join('\n');

/** With the proportions of `poseFigure`, unless told otherwise. */
export const plainRig = ({ thigh = 0.44, shin = 0.42, ankle = 0.08, hip = 0.1 } = {}) =>
  rigOf(
    ['Left', 'Right'],
    `> Hips 0 0 ${thigh + shin + ankle} > Spine 0 0 .2 > Chest 0 0 .16 > Neck 0 0 .15 > Head 0 0 .14
    Chest > %Shoulder 0 .03 .11 > %Arm 0 .15 0 > %ForeArm 0 .29 0 > %Hand 0 .26 0
    Hips > %UpLeg 0 ${hip} 0 > %Leg 0 0 ${-thigh} > %Foot 0 0 ${-shin} > %ToeBase .14 0 ${0.02 - ankle}
    ${fingers('%Hand', (at, joint) => `%Hand${['Thumb', 'Index', 'Middle', 'Ring', 'Pinky'][at]}${joint}`)}`,
  );

/** Bend and twist bones in the chain, a little off its line; legs and spine on separate branches; bones in the palm. */
export const genesisRig = () =>
  rigOf(
    ['l', 'r'],
    `> Genesis8Female 0 0 0 > hip 0 0 1.05 > abdomenLower -.015 0 .02 > abdomenUpper .01 0 .08 > chestLower -.005 0 .08 > chestUpper -.035 0 .13 > neckLower .01 0 .18 > neckUpper .02 0 .03 > head 0 0 .05 > lowerJaw .02 0 0
    hip > pelvis 0 0 .02
    head > %Eye .08 .03 .06
    chestLower > %Pectoral .04 .04 .08
    chestUpper > %Collar .01 .035 .13 > %ShldrBend -.015 .12 -.015 > %ShldrTwist -.003 .13 .002 > %ForearmBend .003 .14 -.002 > %ForearmTwist .002 .12 0 > %Hand -.002 .14 0
    %Hand > %Thumb1 .02 .015 -.01 > %Thumb2 .03 .025 0 > %Thumb3 .02 .02 0
    ${['Index', 'Mid', 'Ring', 'Pinky'].map((name, at) => `%Hand > %Carpal${at + 1} ${0.01 - at * 0.008} .02 0 > %${name}1 ${0.015 - at * 0.012} .06 0 > %${name}2 0 .04 0 > %${name}3 0 .02 0`).join('\n')}
    pelvis > %ThighBend .005 .08 -.11 > %ThighTwist -.004 .003 -.21 > %Shin .004 -.003 -.24 > %Foot -.02 0 -.44 > %Metatarsals .01 0 -.01 > %Toe .12 0 -.04 > %BigToe .02 -.02 0`,
  );

/** Twist bones beside the chain, and controls for inverse kinematics. */
export const unrealRig = () =>
  rigOf(
    ['l', 'r'],
    `> root 0 0 0 > pelvis 0 0 .96 > spine_01 0 0 .04 > spine_02 .01 0 .07 > spine_03 .01 0 .07 > spine_04 -.01 0 .09 > spine_05 -.02 0 .17 > neck_01 0 0 .12 > neck_02 .01 0 .05 > head .01 0 .05
    spine_05 > clavicle_% 0 .015 .05 > upperarm_% -.02 .17 -.02 > lowerarm_% 0 .28 0 > hand_% 0 .27 0
    upperarm_% > upperarm_twist_01_% 0 .07 0
    lowerarm_% > lowerarm_twist_01_% 0 .18 0
    lowerarm_% > lowerarm_twist_02_% 0 .09 0
    pelvis > thigh_% 0 .1 -.03 > calf_% 0 0 -.43 > foot_% 0 0 -.42 > ball_% .15 0 -.07
    thigh_% > thigh_twist_01_% 0 0 -.14
    root > ik_foot_root 0 0 0
    ik_foot_root > ik_foot_% 0 .1 .08
    root > ik_hand_root 0 0 0 > ik_hand_gun 0 -.7 1.4
    ik_hand_gun > ik_hand_% 0 .5 0`,
  );

/** The legs hang from the spine, the arms from the neck, and the forearm's twist bones from the upper arm. */
export const bipedRig = () =>
  rigOf(
    ['L', 'R'],
    `> Bip01 0 0 .95 > Bip01 Pelvis 0 0 0 > Bip01 Spine 0 0 .1 > Bip01 Spine1 0 0 .2 > Bip01 Neck 0 0 .22 > Bip01 Head 0 0 .1 > Bip01 HeadNub 0 0 .2
    Bip01 Neck > Bip01 % Clavicle 0 .03 -.03 > Bip01 % UpperArm 0 .15 0 > Bip01 % Forearm 0 .28 0 > Bip01 % Hand 0 .26 0
    Bip01 % UpperArm > Bip01 % ForeTwist 0 .28 0 > Bip01 % ForeTwist1 0 .13 0
    Bip01 Spine > Bip01 % Thigh 0 .1 -.1 > Bip01 % Calf 0 0 -.43 > Bip01 % Foot 0 0 -.42 > Bip01 % Toe0 .14 0 -.09
    ${fingers('Bip01 % Hand', (at, joint) => `Bip01 % Finger${at}${joint > 1 ? joint - 1 : ''}`)}`,
  );

/** Japanese names, long twin tails and a skirt. */
export const animeRig = () =>
  rigOf(
    ['左', '右'],
    `> センター 0 0 .95 > 上半身 0 0 .05 > 上半身2 0 0 .12 > 首 0 0 .2 > 頭 0 0 .07
    センター > 下半身 0 0 .05
    頭 > %髪1 -.05 .1 .15 ${[2, 3, 4, 5, 6, 7].map((at) => `> %髪${at} -.02 .02 -.17`).join(' ')}
    下半身 > %スカート1 .08 .08 -.05 > %スカート2 .04 .04 -.12 > %スカート3 .04 .04 -.12
    上半身2 > %肩 0 .02 .16 > %腕 0 .09 0 > %腕捩 0 .13 0 > %ひじ 0 .11 0 > %手捩 0 .12 0 > %手首 0 .1 0
    下半身 > %足 0 .08 -.12 > %ひざ 0 0 -.37 > %足首 0 0 -.41 > %つま先 .12 0 -.09`,
  );

export const dogRig = () =>
  rigOf(
    ['Left', 'Right'],
    `> Hips 0 0 .5 > Spine .2 0 0 > Spine1 .25 0 0 > Neck .1 0 .08 > Head .1 0 .08
    Hips > Tail -.1 0 0 > Tail1 -.15 0 0
    Spine1 > %Shoulder 0 .05 0 > %Arm 0 .02 -.08 > %ForeArm -.02 0 -.2 > %Hand .02 0 -.19
    Hips > %UpLeg 0 .06 -.03 > %Leg .04 0 -.2 > %Foot -.06 0 -.2`,
  );

export const unnamed = (rig: Rig): Rig => ({ ...rig, names: rig.names.map((_, node) => `node_${node}`) });

export const turn = (axis: 'x' | 'y' | 'z', degrees: number) =>
  quat.setAxisAngle(newQuat(), [Number(axis === 'x'), Number(axis === 'y'), Number(axis === 'z')], degrees * DEGREE);

export const worldOf = (rig: Rig, pose = createPose(rig)) => forwardKinematics(createWorldPose(rig), rig, pose);

/** A Pose with the named nodes' local rotations replaced. */
export function poseOf(rig: Rig, rotations: Record<string, quat>) {
  const pose = createPose(rig);
  for (const [name, rotation] of Object.entries(rotations)) pose.rotations.set(rotation, rig.names.indexOf(name) * 4);
  return pose;
}

/** The Rig that rests in the shape of `pose`, with each bone's own axes turned as `frameOf` says. */
export function reshape(rig: Rig, pose = createPose(rig), frameOf: (node: number) => quat = () => newQuat()): Rig {
  const { positions } = worldOf(rig, pose);
  return createRig(
    rig.names.map((name, node) => {
      const parent = rig.parents[node];
      const above = parent < 0 ? newQuat() : frameOf(parent);
      const offset = vec3.subtract(newVec3(), positions[node], positions[parent] ?? [0, 0, 0]);
      const rotation = relativeRotation(newQuat(), above, frameOf(node));
      return { name, parent, kind: NodeKind.free, translation: unrotate(offset, offset, above), rotation };
    }),
  );
}

/** Some rotation for each node, the same every time. */
export const oddFrame = (node: number) =>
  quat.normalize(newQuat(), [Math.sin(node * 1.7), Math.cos(node * 2.3), Math.sin(node * 0.9 + 1), 0.4]);

export const characterOf = (rig: Rig) => ({
  name: 'test',
  format: 'test',
  rig,
  bones: freeNodesOf(rig),
  surface: [],
  collision: [],
  masses: [],
  looks: { kind: 'skeleton' as const },
  warnings: [],
});
