import type { Humanoid } from '../../recognise/humanoid/humanoid.js';
import { composeMatrix } from '../../math/matrices.js';
import { HUMAN_BONES, type HumanBone } from '../../rig/human-bones.js';
import { identityTransform, type Skeleton } from './skeleton.js';
import { list, matrix, strings } from './text.js';

const TAGS: Readonly<Record<string, string | undefined>> = {
  hips: 'Hips',
  spine: 'Spine1',
  chest: 'Spine2',
  neck: 'Neck1',
  head: 'Head',
  Shoulder: 'Shoulder',
  UpperArm: 'Arm',
  LowerArm: 'ForeArm',
  Hand: 'Hand',
  UpperLeg: 'Leg',
  LowerLeg: 'Shin',
  Foot: 'Foot',
  Toes: 'ToeBase',
};

function tagOf(bone: HumanBone): string | undefined {
  const [, side, part] = /^(left|right)?(.*)/.exec(bone) ?? [];
  const [, finger, segment] = /^(Thumb|Index|Middle|Ring|Little)(.*)/.exec(part) ?? [];
  // They count from the bone in the palm, so a knuckle is 2.
  const segments = ['Metacarpal', 'Proximal', ...(finger === 'Thumb' ? [] : ['Intermediate']), 'Distal'];
  const tag = finger ? `Hand${finger.replace('Little', 'Pinky')}${segments.indexOf(segment) + 1}` : TAGS[part];
  return tag && side ? (side === 'left' ? 'Left' : 'Right') + tag : tag;
}

/** The attributes of Omniverse's ControlRigAPI: a tag for each joint, and a T-pose. */
export function controlRig(skeleton: Skeleton, { bones, spine, tPose }: Humanoid): string[] {
  const tags = new Map<number | undefined, string | undefined>(HUMAN_BONES.map((bone) => [bones[bone], tagOf(bone)]));
  // Omniverse's Chest is whichever bone carries the arms.
  tags.set(bones.upperChest ?? bones.chest ?? bones.spine, 'Chest');
  const aboveNeck = bones.neck === undefined ? undefined : spine[spine.indexOf(bones.neck) + 1];
  if (!tags.has(aboveNeck)) tags.set(aboveNeck, 'Neck2');

  const { joints } = skeleton;
  for (const { source, parent } of joints) {
    const knuckle = /^(.*Hand[A-Z]\w+)2$/.exec(tags.get(source?.node ?? -1) ?? '');
    const palm = joints[parent]?.source?.node;
    if (knuckle && !tags.has(palm) && joints.filter((joint) => joint.parent === parent).length === 1)
      tags.set(palm, `${knuckle[1]}1`);
  }
  const pose = joints.map((_, joint) => matrix(composeMatrix(skeleton.place(identityTransform(), joint, tPose))));
  return [
    `token[] controlRig:retargetTags = ${strings(joints.map(({ source }) => (source && tags.get(source.node)) ?? ''))}`,
    `matrix4d[] controlRig:retargetTransforms = ${list(pose)}`,
    'token controlRig:upAxis = "Y"',
    'token controlRig:forwardAxis = "Z"',
  ];
}
