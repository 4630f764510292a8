import type { HumanBone } from '../../rig/human-bones.js';
import type { FigureJoint } from './figure.js';
import type { Triple } from './loft.js';

export const SHOULDER_HEIGHT = 1.425;
export const WRIST = 0.72;

export interface Finger {
  readonly name: string;
  readonly bones: readonly HumanBone[];
  /** Its three joints and its tip, on the left hand. */
  readonly points: readonly Triple[];
  readonly radius: number;
}

function finger(
  name: string,
  bone: 'Index' | 'Middle' | 'Ring' | 'Little',
  knuckle: number,
  length: number,
  z: number,
): Finger {
  return {
    name,
    bones: [`left${bone}Proximal`, `left${bone}Intermediate`, `left${bone}Distal`],
    points: [0, 0.45, 0.74, 1].map((share) => [WRIST + knuckle + share * length, SHOULDER_HEIGHT, z]),
    radius: 0.0055 + length * 0.045,
  };
}

export const FINGERS: readonly Finger[] = [
  {
    name: 'Thumb',
    bones: ['leftThumbMetacarpal', 'leftThumbProximal', 'leftThumbDistal'],
    points: [0, 0.03, 0.053, 0.072].map((way) => [
      WRIST + 0.025 + way,
      SHOULDER_HEIGHT - 0.006 - way * 0.15,
      0.018 + way * 0.8,
    ]),
    radius: 0.0135,
  },
  finger('Index', 'Index', 0.092, 0.085, 0.03),
  finger('Middle', 'Middle', 0.095, 0.092, 0.009),
  finger('Ring', 'Ring', 0.092, 0.086, -0.011),
  finger('Pinky', 'Little', 0.087, 0.068, -0.03),
];

const TRUNK: readonly FigureJoint[] = [
  { name: 'Hips', position: [0, 0.97, 0], bone: 'hips' },
  { name: 'Spine', parent: 'Hips', position: [0, 1.06, 0], bone: 'spine' },
  { name: 'Spine1', parent: 'Spine', position: [0, 1.18, 0], bone: 'chest' },
  { name: 'Spine2', parent: 'Spine1', position: [0, 1.3, 0], bone: 'upperChest' },
  { name: 'Neck', parent: 'Spine2', position: [0, 1.48, 0], bone: 'neck' },
  { name: 'Head', parent: 'Neck', position: [0, 1.575, 0], bone: 'head' },
  { name: 'HeadTop_End', parent: 'Head', position: [0, 1.77, 0] },
];

const LEFT_SIDE: readonly FigureJoint[] = [
  { name: 'LeftShoulder', parent: 'Spine2', position: [0.04, SHOULDER_HEIGHT, 0], bone: 'leftShoulder' },
  { name: 'LeftArm', parent: 'LeftShoulder', position: [0.185, SHOULDER_HEIGHT, 0], bone: 'leftUpperArm' },
  { name: 'LeftForeArm', parent: 'LeftArm', position: [0.465, SHOULDER_HEIGHT, 0], bone: 'leftLowerArm' },
  { name: 'LeftHand', parent: 'LeftForeArm', position: [WRIST, SHOULDER_HEIGHT, 0], bone: 'leftHand' },
  ...FINGERS.flatMap(({ name, bones, points }) =>
    points.map((position, index) => ({
      name: `LeftHand${name}${index + 1}`,
      parent: index === 0 ? 'LeftHand' : `LeftHand${name}${index}`,
      position,
      bone: bones.at(index),
    })),
  ),
  { name: 'LeftUpLeg', parent: 'Hips', position: [0.092, 0.92, 0], bone: 'leftUpperLeg' },
  { name: 'LeftLeg', parent: 'LeftUpLeg', position: [0.092, 0.5, 0], bone: 'leftLowerLeg' },
  { name: 'LeftFoot', parent: 'LeftLeg', position: [0.092, 0.08, 0], bone: 'leftFoot' },
  { name: 'LeftToeBase', parent: 'LeftFoot', position: [0.092, 0.02, 0.13], bone: 'leftToes' },
  { name: 'LeftToe_End', parent: 'LeftToeBase', position: [0.092, 0.02, 0.2] },
];

/** An adult in T-pose, under the joint names that most tools recognise. */
export const MANNEQUIN_JOINTS: readonly FigureJoint[] = [
  ...TRUNK,
  ...LEFT_SIDE,
  ...LEFT_SIDE.map(({ name, parent, position: [x, y, z], bone }) => ({
    name: name.replace('Left', 'Right'),
    parent: parent?.replace('Left', 'Right'),
    position: [-x, y, z] as const,
    bone: bone?.replace('left', 'right') as HumanBone | undefined,
  })),
];
