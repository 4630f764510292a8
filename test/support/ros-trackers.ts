// What each ROS tracker would publish for a Body that stands in our world, in front of a sensor at the origin.
import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { cloneBody, type Body, type Frame } from '../../src/body/body.js';
import { demoBody } from '../../src/body/demo.js';
import { JOINT, OPPOSITE_JOINTS, type JointName } from '../../src/body/joints.js';
import { AZURE_KINECT, NITE } from '../../src/body/layouts.js';
import { toTransform } from '../../src/formats/ros/character-messages.js';
import { toNanoseconds, toRosTime, type TransformStamped } from '../../src/recognise/ros/messages.js';
import { IDENTITY, newQuat, relativeRotation, unrotate } from '../../src/math/rotations.js';
import { newVec3 } from '../../src/math/vectors.js';

export const START = 1_700_000_000;
export const stampAt = (time: number) => toRosTime(toNanoseconds(time) + toNanoseconds(START));

/** The demo's performer, 2.5 m from a sensor that is 1 m above the floor. */
export function performer(time: number, { id = '1', aside = 0 } = {}): Body {
  const body = cloneBody(demoBody(time));
  body.id = id;
  for (const joint of body.joints) vec3.add(joint.position, joint.position, [-2.5, aside, -1]);
  return body;
}

export const edge = (
  time: number,
  parent: string,
  child: string,
  position: ReadonlyVec3,
  rotation: ReadonlyQuat = IDENTITY,
) => toTransform(stampAt(time), [parent, child], position, rotation);

const HALF_TURN = [0, 0, 1, 0] as const;
/** The sensor's axes in our world: x ahead and z up; x right, y down and z ahead; x left, y up and z ahead. */
const level = ([x, y, z]: ReadonlyVec3) => newVec3(-x, -y, z);
export const optical = ([x, y, z]: ReadonlyVec3) => newVec3(y, -z, -x);
const upright = ([x, y, z]: ReadonlyVec3) => newVec3(-y, z, -x);
/** A joint's x points to the performer's right, its y up and its z out of the back. */
const NITE_AXES = quat.fromMat3(newQuat(), [0, -1, 0, 0, 0, 1, -1, 0, 0]);

/** openni_tracker: fifteen messages, each with its own stamp. */
export function openni(
  body: Body,
  time: number,
  { swapped = true, parent = 'openni_depth_frame' } = {},
): TransformStamped[] {
  return NITE.joints.map(([label, name], order) => {
    const joint = body.joints[swapped ? OPPOSITE_JOINTS[JOINT[name!]] : JOINT[name!]];
    const rotation = quat.multiply(newQuat(), quat.multiply(newQuat(), HALF_TURN, joint.rotation), NITE_AXES);
    const turns = !/hand|foot/.test(label);
    return edge(time + order * 2e-5, parent, `${label}_${body.id}`, level(joint.position), turns ? rotation : IDENTITY);
  });
}

/** kinect2_tracker: positions alone, y up, in the order of the alphabet. */
export function kinect2(body: Body, time: number): TransformStamped[] {
  return NITE.joints
    .toSorted(([a], [b]) => a.localeCompare(b))
    .map(([label, name], order) =>
      edge(
        time + order * 2e-5,
        '/kinect',
        `/tracker/user_${body.id}/${label}`,
        upright(body.joints[JOINT[name!]].position),
      ),
    );
}

const limbs = (side: 'left' | 'right'): [string, string, JointName][] =>
  [
    ['torso', 'shoulder', 'elbow', 'wrist'],
    ['body', 'hip', 'knee', 'ankle'],
  ].flatMap((chain) =>
    chain
      .slice(1)
      .map((joint, at): [string, string, JointName] => [
        at === 0 ? chain[0] : `${side[0]}_${chain[at]}`,
        `${side[0]}_${joint}`,
        `${side}_${joint}` as JointName,
      ]),
  );
const HRI_TREE: [string, string, JointName][] = [
  ['body', 'torso', 'torso'],
  ['torso', 'head', 'head'],
  ...limbs('left'),
  ...limbs('right'),
];

/** ROS4HRI: a tree below `body_<id>`, which hangs from an optical frame. The wrists and ankles never move in it. */
export function ros4hri(body: Body, time: number) {
  const jointOf = (label: string) => body.joints[JOINT[HRI_TREE.find(([, child]) => child === label)?.[2] ?? 'pelvis']];
  const tree = HRI_TREE.map(([parent, child]) => {
    const [from, to] = [jointOf(parent), jointOf(child)];
    const offset = unrotate(newVec3(), vec3.subtract(newVec3(), to.position, from.position), from.rotation);
    return edge(
      time,
      `${parent}_${body.id}`,
      `${child}_${body.id}`,
      offset,
      relativeRotation(newQuat(), from.rotation, to.rotation),
    );
  });
  const toOptical = quat.fromMat3(newQuat(), [0, 0, -1, 1, 0, 0, 0, -1, 0]);
  const { position, rotation } = body.joints[JOINT.pelvis];
  const root = edge(
    time,
    'camera',
    `body_${body.id}`,
    optical(position),
    quat.multiply(newQuat(), toOptical, rotation),
  );
  const isFixed = ({ child_frame_id }: TransformStamped) => /wrist|ankle/.test(child_frame_id);
  return { root, moving: tree.filter((each) => !isFixed(each)), fixed: tree.filter(isFixed) };
}

const MARKER_LOOKS = {
  ns: '',
  type: 2,
  scale: { x: 0.05, y: 0.05, z: 0.05 },
  color: { r: 1, g: 0, b: 0, a: 1 },
  lifetime: { sec: 0, nsec: 0, nanosec: 0 },
  frame_locked: false,
  points: [],
  colors: [],
  text: '',
  mesh_resource: '',
  mesh_use_embedded_materials: false,
};

/** Azure Kinect's driver: a marker for each of 32 joints. */
export function azure(bodies: Body[], time: number) {
  const markers = bodies.flatMap((body) =>
    AZURE_KINECT.joints.map(([label, name], index) => {
      const head = body.joints[JOINT.head];
      const face = label === 'nose' ? [0.1, 0, 0] : [0, label.endsWith('left') ? 0.07 : -0.07, 0];
      const onHead = vec3.add(newVec3(), head.position, vec3.transformQuat(newVec3(), face, head.rotation));
      const [x, y, z] = optical(name ? body.joints[JOINT[name]].position : onHead);
      const pose = { position: { x, y, z }, orientation: { x: 0, y: 0, z: 0, w: 1 } };
      const header = { stamp: stampAt(time), frame_id: 'depth_camera_link' };
      return { header, id: Number(body.id) * 100 + index, action: 0, pose, ...MARKER_LOOKS };
    }),
  );
  return { markers };
}

/** The furthest that a seen joint lies from its place in `expected`, in metres. */
export function worstDistance(body: Body, expected: Body) {
  const distances = body.joints.flatMap((joint, index) =>
    joint.confidence > 0 ? [vec3.distance(joint.position, expected.joints[index].position)] : [],
  );
  return distances.length < 9 ? Infinity : Math.max(...distances);
}

export async function allFrames(frames: AsyncIterable<Frame>) {
  const all: Frame[] = [];
  for await (const frame of frames) all.push(frame);
  return all;
}

/** Frames as text, which compares every digit and is quick to compare. */
export const digits = (frames: Frame[]) =>
  frames.map((frame) => JSON.stringify([frame.time, frame.tracker, frame.bodies]));
