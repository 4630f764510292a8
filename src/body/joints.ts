export type Side = 'left' | 'right';
export const SIDES: readonly Side[] = ['left', 'right'];

const TRUNK = ['pelvis', 'torso', 'chest', 'neck', 'head'] as const;
const LIMBS = ['collar', 'shoulder', 'elbow', 'wrist', 'hand', 'hip', 'knee', 'ankle', 'toe'] as const;
export const FINGERS = ['thumb', 'index', 'middle', 'ring', 'little'] as const;
const LANDMARKS = ['left_heel', 'right_heel', 'left_eye', 'right_eye', 'jaw'] as const;

type Finger = `${(typeof FINGERS)[number]}_${1 | 2 | 3}`;
export type JointName = (typeof TRUNK | typeof LANDMARKS)[number] | `${Side}_${(typeof LIMBS)[number] | Finger}`;

/**
 * The joints of a Body, parents first, in the performer's own sides. `torso` is the middle of the spine and `chest`
 * its upper part; `hand` is the middle of the knuckles and `toe` the ball of the foot; fingers count from the palm.
 * `heel` is the back of the foot, and `jaw` the jaw's hinge.
 */
export const JOINT_NAMES: readonly JointName[] = [
  ...TRUNK,
  ...SIDES.flatMap((side) => LIMBS.map((joint) => `${side}_${joint}` as const)),
  ...SIDES.flatMap((side) =>
    FINGERS.flatMap((finger) => ([1, 2, 3] as const).map((bone) => `${side}_${finger}_${bone}` as const)),
  ),
  ...LANDMARKS,
];

/** The joints that tracking always completes. Fingers, heels, eyes and jaw follow, and count only where they are seen. */
export const MAIN_JOINT_COUNT = TRUNK.length + 2 * LIMBS.length;

/** The index after the last finger. */
export const FINGERS_END = JOINT_NAMES.length - LANDMARKS.length;

/** Each joint's index in `Body.joints`. */
export const JOINT = Object.fromEntries(JOINT_NAMES.map((name, index) => [name, index])) as Readonly<
  Record<JointName, number>
>;

export function isJointName(name: string): name is JointName {
  return Object.hasOwn(JOINT, name);
}

/** Each joint's parent; −1 for the pelvis. */
export const JOINT_PARENTS: readonly number[] = JOINT_NAMES.map((name, index) => {
  if (name.endsWith('_collar')) return JOINT.chest;
  if (name.endsWith('_hip')) return JOINT.pelvis;
  if (name.endsWith('_1')) return name.startsWith('left') ? JOINT.left_wrist : JOINT.right_wrist;
  if (name.endsWith('_heel')) return name.startsWith('left') ? JOINT.left_ankle : JOINT.right_ankle;
  return index < FINGERS_END ? index - 1 : JOINT.head;
});

/** Each joint's twin on the other side; a trunk joint is its own. */
export const OPPOSITE_JOINTS: readonly number[] = JOINT_NAMES.map(
  (name) => JOINT[name.replace(/^left|^right/, (side) => (side === 'left' ? 'right' : 'left')) as JointName],
);
