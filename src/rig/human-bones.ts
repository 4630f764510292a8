const TRUNK = ['hips', 'spine', 'chest', 'upperChest', 'neck', 'head', 'jaw'] as const;

// prettier-ignore
const PAIRED = [
  'Eye', 'Shoulder', 'UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot', 'Toes',
  'ThumbMetacarpal', 'ThumbProximal', 'ThumbDistal', 'IndexProximal', 'IndexIntermediate', 'IndexDistal',
  'MiddleProximal', 'MiddleIntermediate', 'MiddleDistal', 'RingProximal', 'RingIntermediate', 'RingDistal',
  'LittleProximal', 'LittleIntermediate', 'LittleDistal',
] as const;

export type HumanBone = (typeof TRUNK)[number] | `${'left' | 'right'}${(typeof PAIRED)[number]}`;

/** The bones of a humanoid Rig, under VRM 1.0's names. `Shoulder` is the collar bone. */
export const HUMAN_BONES: readonly HumanBone[] = [
  ...TRUNK,
  ...PAIRED.map((bone) => `left${bone}` as const),
  ...PAIRED.map((bone) => `right${bone}` as const),
];

/** Which node of a Rig each bone is. */
export type HumanBones = Partial<Record<HumanBone, number>>;
