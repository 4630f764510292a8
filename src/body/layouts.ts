import type { JointName, Side } from './joints.js';

/** A tracker's joints in its own order: its name for each, and the Body's joint that it is, if any. */
export interface TrackerLayout {
  readonly name: string;
  readonly joints: readonly (readonly [label: string, joint?: JointName])[];
  /** Whether the tracker's y axis points down, as in an image. It decides where the performer lies flat. */
  readonly yDown?: boolean;
  /** Whether the tracker is known to call the performer's right their left. */
  readonly swapsSides?: boolean;
  /** Whether it gives confidence 0 to joints that it places well. */
  readonly doubtsGoodJoints?: boolean;
}

type Rows = TrackerLayout['joints'];

const capitalised = (side: Side): string => (side === 'left' ? 'Left' : 'Right');
const bothSides = (rows: (side: Side) => Rows): Rows => [...rows('left'), ...rows('right')];

/** OpenNI's NITE. Its "hand" and "foot" end the forearm and the shin. */
export const NITE: TrackerLayout = {
  name: 'nite',
  swapsSides: true,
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
  yDown: true,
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

const inPairs = (...rows: ((side: Side) => Rows[number])[]): Rows => rows.flatMap((row) => [row('left'), row('right')]);

/** MediaPipe's pose landmarks, also called BlazePose. */
export const MEDIAPIPE: TrackerLayout = {
  name: 'mediapipe',
  yDown: true,
  joints: [
    ['nose'],
    ...bothSides((side) => [[`${side}_eye_inner`], [`${side}_eye`], [`${side}_eye_outer`]]),
    ...inPairs(
      (side) => [`${side}_ear`],
      (side) => [`mouth_${side}`],
      (side) => [`${side}_shoulder`, `${side}_shoulder`],
      (side) => [`${side}_elbow`, `${side}_elbow`],
      (side) => [`${side}_wrist`, `${side}_wrist`],
      (side) => [`${side}_pinky`],
      (side) => [`${side}_index`],
      (side) => [`${side}_thumb`],
      (side) => [`${side}_hip`, `${side}_hip`],
      (side) => [`${side}_knee`, `${side}_knee`],
      (side) => [`${side}_ankle`, `${side}_ankle`],
      (side) => [`${side}_heel`],
      (side) => [`${side}_foot_index`, `${side}_toe`],
    ),
  ],
};

function reordered(name: string, layout: TrackerLayout, order: readonly number[]): TrackerLayout {
  return { ...layout, name, joints: order.map((index) => layout.joints[index]) };
}

/** NITE's joints as the Cornell activity data sets order them: hands and feet last. */
export const CAD_60 = reordered('cad-60', NITE, [0, 1, 2, 3, 4, 6, 7, 9, 10, 12, 13, 5, 8, 11, 14]);

/** Every order of joints that a file without names is tried against. */
export const LAYOUTS: readonly TrackerLayout[] = [
  NITE,
  KINECT_V1,
  KINECT_V2,
  AZURE_KINECT,
  MEDIAPIPE,
  reordered('nite2', NITE, [0, 1, 3, 6, 4, 7, 5, 8, 2, 9, 12, 10, 13, 11, 14]),
  reordered('kard', NITE, [0, 1, 6, 7, 8, 3, 4, 5, 2, 12, 13, 14, 9, 10, 11]),
  CAD_60,
  reordered(
    'msr-action3d',
    { ...KINECT_V1, doubtsGoodJoints: true },
    [4, 8, 2, 1, 12, 16, 0, 5, 9, 6, 10, 7, 11, 13, 17, 14, 18, 15, 19, 3],
  ),
  reordered('utd-mhad', KINECT_V1, [3, 2, 1, 0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]),
];
