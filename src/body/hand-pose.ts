// From MediaPipe's 21 points of a hand, the wrist and then four along each finger, to rotations that a hand can make.
import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { cross, minus, scaled, unit } from '../math/new-vectors.js';
import {
  IDENTITY,
  newQuat,
  relativeRotation,
  rotationBetween,
  rotationFromUpAndLeft,
  unrotate,
} from '../math/rotations.js';
import { clamp, DEGREE, unwrapAngle } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import { FIGURE_OFFSETS } from './figure.js';
import { FINGERS, JOINT, type Side } from './joints.js';

const POINT = { wrist: 0, indexKnuckle: 5, middleKnuckle: 9, littleKnuckle: 17 };
const PALM_LENGTH = vec3.length(FIGURE_OFFSETS[JOINT.left_hand]);

/** How far each joint of a finger bends toward the palm, and how far a straight finger spreads. */
const KNUCKLE = [-20 * DEGREE, 90 * DEGREE] as const;
const MIDDLE_JOINT = 100 * DEGREE;
const LAST_JOINT = 80 * DEGREE;
const SPREAD = 25 * DEGREE;
/** One tendon bends the last two joints, so the last, which a fist hides, takes at least this share of the other's bend. */
const TENDON = 0.5;

export interface HandPose {
  /** The wrist's, in the world. */
  readonly rotation: quat;
  /** In a Body's order, each in its parent's frame. Offsets are in metres, for an average adult's palm. */
  readonly fingers: readonly { readonly offset: vec3; readonly rotation: quat }[];
}

/** A finger is three hinges and a spread, which hides most of the error in the points' depth. `outward` is 1 on the left. */
function bendFinger(bones: readonly ReadonlyVec3[], outward: number): quat[] {
  const [first, second, third] = bones.map(([, y, z]) => unwrapAngle(Math.atan2(-z, outward * y), 110 * DEGREE));
  // The first bone of a fist points at the camera, where its direction is least sure.
  const knuckle = clamp(Math.max(first, second - MIDDLE_JOINT), ...KNUCKLE);
  const middle = clamp(second - knuckle, 0, MIDDLE_JOINT);
  const last = clamp(third - knuckle - middle, TENDON * middle, LAST_JOINT);
  const spread = clamp(Math.asin(bones[0][0]), -SPREAD, SPREAD) * Math.cos(knuckle);
  return [knuckle, knuckle + middle, knuckle + middle + last].map((bend) => {
    const rotation = quat.rotateZ(newQuat(), newQuat(), -outward * spread);
    return quat.rotateX(rotation, rotation, -outward * bend);
  });
}

/** Each bone swings from the one before it. In T-pose a thumb points half forward. */
function swingThumb(bones: readonly ReadonlyVec3[], outward: number): quat[] {
  const rotation = newQuat();
  return bones.map((bone, at) => {
    const swing = rotationBetween(newQuat(), at === 0 ? unit([1, outward, 0]) : bones[at - 1], bone);
    return quat.copy(newQuat(), quat.multiply(rotation, swing, rotation));
  });
}

/** `points` are in a Body's axes, at any scale. */
export function poseOfHand(points: readonly ReadonlyVec3[], side: Side): HandPose {
  const outward = side === 'left' ? 1 : -1;
  const left = scaled(minus(points[POINT.middleKnuckle], points[POINT.wrist]), outward);
  const forward = minus(points[POINT.indexKnuckle], points[POINT.littleKnuckle]);
  const rotation = rotationFromUpAndLeft(newQuat(), cross(forward, left), left);
  const size = PALM_LENGTH / (vec3.length(left) || 1);
  const own = points.map((point) => scaled(unrotate(newVec3(), minus(point, points[POINT.wrist]), rotation), size));
  const fingers = FINGERS.flatMap((finger, at) => {
    const joints = own.slice(1 + 4 * at, 5 + 4 * at);
    const bones = joints.slice(1).map((end, bone) => unit(minus(end, joints[bone])));
    const rotations = (finger === 'thumb' ? swingThumb : bendFinger)(bones, outward);
    return rotations.map((turn, bone) => {
      const [start, frame] = bone === 0 ? [own[POINT.wrist], IDENTITY] : [joints[bone - 1], rotations[bone - 1]];
      return {
        offset: unrotate(newVec3(), minus(joints[bone], start), frame),
        rotation: relativeRotation(newQuat(), frame, turn),
      };
    });
  });
  return { rotation, fingers };
}
