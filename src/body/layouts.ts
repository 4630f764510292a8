import { isJointName, SIDES, type JointName } from './joints.js';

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
  /** The sizes of models that start as it does, and stop short or go on with such joints as fingers and a face. */
  readonly otherSizes?: readonly number[];
}

type Rows = TrackerLayout['joints'];

/** From labels parted by spaces. One that is not a Body's own name for its joint has "=" and that name after it. */
function rows(text: string): Rows {
  return text.split(' ').map((word) => {
    const [label, joint = label] = word.split('=');
    return [label, isJointName(joint) ? joint : undefined];
  });
}

/** All the labels for the left and then all for the right. "*" stands for the side, and "^" for it with a capital. */
const sided = (text: string, sides = SIDES): string =>
  sides.map((side) => text.replaceAll('*', side).replaceAll('^', side === 'left' ? 'Left' : 'Right')).join(' ');
const rightFirst = (text: string): string => sided(text, SIDES.toReversed());
/** Left and right for each label in turn. */
const paired = (text: string): string => text.replace(/\S+/g, (word) => sided(word));

function reordered(name: string, layout: TrackerLayout, order: readonly number[]): TrackerLayout {
  return { ...layout, name, joints: order.map((index) => layout.joints[index]) };
}

const ARM = '*_shoulder *_elbow *_wrist';
const LEG = '*_hip *_knee *_ankle';

/** OpenNI's NITE. Its "hand" and "foot" end the forearm and the shin. */
export const NITE: TrackerLayout = {
  name: 'nite',
  swapsSides: true,
  joints: rows(`head neck torso ${sided('*_shoulder *_elbow *_hand=*_wrist')} ${sided('*_hip *_knee *_foot=*_ankle')}`),
};

/** NITE's joints as the Cornell activity data sets order them: hands and feet last. */
export const CAD_60 = reordered('cad-60', NITE, [0, 1, 2, 3, 4, 6, 7, 9, 10, 12, 13, 5, 8, 11, 14]);

const KINECT_ARMS = sided('Shoulder^=*_shoulder Elbow^=*_elbow Wrist^=*_wrist Hand^=*_hand');
const KINECT_LIMBS = `${KINECT_ARMS} ${sided('Hip^=*_hip Knee^=*_knee Ankle^=*_ankle Foot^=*_toe')}`;

export const KINECT_V1: TrackerLayout = {
  name: 'kinect-v1',
  joints: rows(`HipCenter=pelvis Spine=torso ShoulderCenter=neck Head=head ${KINECT_LIMBS}`),
};

export const KINECT_V2: TrackerLayout = {
  name: 'kinect-v2',
  otherSizes: [21],
  joints: rows(
    `SpineBase=pelvis SpineMid=torso Neck=neck Head=head ${KINECT_LIMBS} SpineShoulder=chest ${sided('HandTip^ Thumb^')}`,
  ),
};

const AZURE = [
  'pelvis spine_navel=torso spine_chest=chest neck',
  sided('clavicle_*=*_collar shoulder_*=*_shoulder elbow_*=*_elbow wrist_*=*_wrist hand_*=*_hand handtip_* thumb_*'),
  sided('hip_*=*_hip knee_*=*_knee ankle_*=*_ankle foot_*=*_toe'),
  `head nose ${sided('eye_*=*_eye ear_*')}`,
].join(' ');

export const AZURE_KINECT: TrackerLayout = { name: 'azure-kinect', yDown: true, joints: rows(AZURE) };

/** MediaPipe's pose landmarks, also called BlazePose. */
export const MEDIAPIPE: TrackerLayout = {
  name: 'mediapipe',
  yDown: true,
  otherSizes: [75, 543],
  joints: rows(
    `nose ${sided('*_eye_inner *_eye *_eye_outer')} ` +
      paired(`*_ear mouth_* ${ARM} *_pinky *_index *_thumb ${LEG} *_heel *_foot_index=*_toe`),
  ),
};

const COCO = `nose ${paired(`*_eye *_ear ${ARM} ${LEG}`)}`;
const OPENPOSE = `nose neck ${rightFirst(ARM)} ${rightFirst(LEG)} right_eye left_eye right_ear left_ear`;
const FOOT = '*_big_toe=*_toe *_small_toe *_heel';
const SMPL = [
  `pelvis ${sided('*_hip')} spine1 ${sided('*_knee')} spine2=torso ${sided('*_ankle')} spine3=chest`,
  `${sided('*_foot=*_toe')} neck ${sided('*_collar')} head ${paired(ARM)}`,
].join(' ');
const ZED_38 = [
  'pelvis spine_1 spine_2=torso spine_3=chest neck nose',
  paired(`*_eye *_ear *_clavicle=*_collar ${ARM} ${LEG} ${FOOT}`),
  paired('*_hand_thumb_4 *_hand_index_1 *_hand_middle_4 *_hand_pinky_1'),
].join(' ');
/** Human3.6M's 17 joints are these of its 32. */
const H36M_MOVING = [0, 1, 2, 3, 6, 7, 8, 12, 13, 14, 15, 17, 18, 19, 25, 26, 27];
const H36M: TrackerLayout = {
  name: 'h36m-32',
  joints: rows(
    `hip=pelvis ${rightFirst('*_hip *_knee *_foot=*_ankle *_toe *_toe_end')} spine_base spine=torso thorax=neck neck_nose head ` +
      sided(`*_neck ${ARM} *_thumb *_thumb_end *_fingers *_fingers_end`),
  ),
};
const nuitrack = (name: string, fingertip: string, foot: string): TrackerLayout => ({
  name,
  joints: rows(`head neck torso waist=pelvis ${sided(`*_collar ${ARM} *_hand${fingertip}`)} ${sided(LEG + foot)}`),
});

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
  { name: 'azure-kinect-26', yDown: true, joints: rows(AZURE).filter(([label]) => !/hand|thumb/.test(label)) },
  { name: 'zed-34', joints: rows(`${AZURE} ${sided('*_heel')}`) },
  { name: 'zed-38', joints: rows(ZED_38) },
  nuitrack('nuitrack', '', ''),
  nuitrack('nuitrack-24', ' *_fingertip', ' *_foot=*_toe'),
  { name: 'coco-17', otherSizes: [23, 26, 133, 136], joints: rows(COCO) },
  { name: 'openpose-18', joints: rows(OPENPOSE) },
  {
    name: 'openpose-25',
    otherSizes: [44, 49, 65, 67, 135, 137],
    joints: rows(`${OPENPOSE.replace('right_hip', 'mid_hip=pelvis $&')} ${sided(FOOT)}`),
  },
  {
    name: 'panoptic-19',
    joints: rows(`neck nose body_center=pelvis ${sided(`${ARM} ${LEG}`)} ${sided('*_eye *_ear')}`),
  },
  reordered('h36m-17', H36M, H36M_MOVING),
  H36M,
  { name: 'smpl-22', otherSizes: [45, 52, 55, 127, 144], joints: rows(SMPL) },
  { name: 'smpl-24', joints: rows(`${SMPL} ${sided('*_hand')}`) },
];

/** Those of the layouts that a skeleton of so many joints may have. Joints beyond a layout's own are passed over. */
export function layoutsWith(count: number, layouts = LAYOUTS): TrackerLayout[] {
  return layouts.flatMap((layout) => {
    if (count === layout.joints.length) return layout;
    if (!layout.otherSizes?.includes(count)) return [];
    return { ...layout, joints: Array.from({ length: count }, (_, at) => layout.joints.at(at) ?? [`joint ${at + 1}`]) };
  });
}
