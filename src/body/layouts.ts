import type { JointName, Side } from './joints.js';

/** A tracker's joints in its own order: its name for each, and the Body's joint that it is, if any. */
export interface TrackerLayout {
  readonly name: string;
  readonly joints: readonly (readonly [label: string, joint?: JointName])[];
}

type Rows = TrackerLayout['joints'];

const capitalised = (side: Side): string => (side === 'left' ? 'Left' : 'Right');
const bothSides = (rows: (side: Side) => Rows): Rows => [...rows('left'), ...rows('right')];

/** OpenNI's NITE. Its "hand" and "foot" end the forearm and the shin. */
export const NITE: TrackerLayout = {
  name: 'nite',
  joints: [
    ['head', 'head'],
    ['neck', 'neck'],
    ['torso', 'torso'],
    ...bothSides((side) => [
      [`${side}_shoulder`, `${side}_shoulder`],
      [`${side}_elbow`, `${side}_elbow`],
      [`${side}_hand`, `${side}_wrist`],
    ]),
    ...bothSides((side) => [
      [`${side}_hip`, `${side}_hip`],
      [`${side}_knee`, `${side}_knee`],
      [`${side}_foot`, `${side}_ankle`],
    ]),
  ],
};

const KINECT_LIMBS: Rows = [
  ...bothSides((side) => [
    [`Shoulder${capitalised(side)}`, `${side}_shoulder`],
    [`Elbow${capitalised(side)}`, `${side}_elbow`],
    [`Wrist${capitalised(side)}`, `${side}_wrist`],
    [`Hand${capitalised(side)}`, `${side}_hand`],
  ]),
  ...bothSides((side) => [
    [`Hip${capitalised(side)}`, `${side}_hip`],
    [`Knee${capitalised(side)}`, `${side}_knee`],
    [`Ankle${capitalised(side)}`, `${side}_ankle`],
    [`Foot${capitalised(side)}`, `${side}_toe`],
  ]),
];

export const KINECT_V1: TrackerLayout = {
  name: 'kinect-v1',
  joints: [['HipCenter', 'pelvis'], ['Spine', 'torso'], ['ShoulderCenter', 'neck'], ['Head', 'head'], ...KINECT_LIMBS],
};

export const KINECT_V2: TrackerLayout = {
  name: 'kinect-v2',
  joints: [
    ['SpineBase', 'pelvis'],
    ['SpineMid', 'torso'],
    ['Neck', 'neck'],
    ['Head', 'head'],
    ...KINECT_LIMBS,
    ['SpineShoulder', 'chest'],
    ...bothSides((side) => [[`HandTip${capitalised(side)}`], [`Thumb${capitalised(side)}`]]),
  ],
};

export const AZURE_KINECT: TrackerLayout = {
  name: 'azure-kinect',
  joints: [
    ['pelvis', 'pelvis'],
    ['spine_navel', 'torso'],
    ['spine_chest', 'chest'],
    ['neck', 'neck'],
    ...bothSides((side) => [
      [`clavicle_${side}`, `${side}_collar`],
      [`shoulder_${side}`, `${side}_shoulder`],
      [`elbow_${side}`, `${side}_elbow`],
      [`wrist_${side}`, `${side}_wrist`],
      [`hand_${side}`, `${side}_hand`],
      [`handtip_${side}`],
      [`thumb_${side}`],
    ]),
    ...bothSides((side) => [
      [`hip_${side}`, `${side}_hip`],
      [`knee_${side}`, `${side}_knee`],
      [`ankle_${side}`, `${side}_ankle`],
      [`foot_${side}`, `${side}_toe`],
    ]),
    ['head', 'head'],
    ['nose'],
    ...bothSides((side) => [[`eye_${side}`], [`ear_${side}`]]),
  ],
};
