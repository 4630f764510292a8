// What a human can do, laid over what a tracker says.
import { quat, vec3, type ReadonlyQuat } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { JOINT } from '../body/joints.js';
import { angleBetweenRotations, IDENTITY, newQuat, rotationBetween, unrotate } from '../math/rotations.js';
import { clamp, DEGREE, smoothstep } from '../math/scalars.js';
import { angleBetween, directionBetween, newVec3, UP } from '../math/vectors.js';

const HIPS = [JOINT.left_hip, JOINT.right_hip];
const SHOULDERS = [JOINT.left_shoulder, JOINT.right_shoulder];

/** A knee points no further than this to the side of forward, beyond a play of this share of the leg. */
const [MOST_SWIVEL, KNEE_PLAY] = [65 * DEGREE, 0.03];
/** Sines of the angle between a leg and the line of the hips. A leg that is raised sideways has no clear forward. */
const SIDEWAYS = [0.25, 0.5];
/** An elbow or a knee folds no further than this. */
const MOST_FOLD = 155 * DEGREE;
/** Of an arm's rise above hanging and of its reach forward, the collar takes these shares (scapulohumeral rhythm). */
const [COLLAR_RISE, COLLAR_REACH] = [0.25, 0.15];
/** The collar stays down until the arm is this far up. */
const COLLAR_STARTS = 60 * DEGREE;
/** People keep their heads level: by this share of the trunk's tilt, fading out through these tilts. */
const HEAD_LEVELLING = 0.4;
const LEVELLING_ENDS = [50 * DEGREE, 90 * DEGREE];

const [down, across, forward, offset, side] = Array.from({ length: 5 }, () => newVec3());
const turn = newQuat();

/** Keeps knees from bending backward or sideways, and limbs from folding shut. For positions as they were seen. */
export function limitLimbs({ joints }: Body): void {
  for (const root of [...HIPS, ...SHOULDERS]) {
    const [start, middle, end] = [joints[root], joints[root + 1], joints[root + 2]];
    if (start.confidence * middle.confidence * end.confidence === 0) continue;
    directionBetween(down, start.position, middle.position);
    const length = Math.sqrt(vec3.sqrLen(vec3.subtract(offset, end.position, middle.position)));
    const excess = angleBetween(down, offset) - MOST_FOLD;
    if (excess > 0 && vec3.sqrLen(vec3.cross(side, offset, down)) > 1e-6 * length * length) {
      quat.setAxisAngle(turn, vec3.normalize(side, side), excess);
      vec3.add(end.position, middle.position, vec3.transformQuat(offset, offset, turn));
    }
  }
  if (joints[HIPS[0]].confidence * joints[HIPS[1]].confidence === 0) return;
  directionBetween(across, joints[HIPS[1]].position, joints[HIPS[0]].position);
  for (const hip of HIPS) {
    const { position, confidence } = joints[hip + 1];
    if (confidence * joints[hip + 2].confidence === 0) continue;
    const length = Math.sqrt(vec3.sqrDist(joints[hip].position, joints[hip + 2].position));
    directionBetween(down, joints[hip].position, joints[hip + 2].position);
    const clarity = smoothstep(SIDEWAYS[0], SIDEWAYS[1], Math.sqrt(vec3.sqrLen(vec3.cross(forward, down, across))));
    vec3.cross(side, vec3.normalize(forward, forward), down);
    vec3.subtract(offset, position, joints[hip].position);
    const [ahead, aside] = [vec3.dot(offset, forward), vec3.dot(offset, side)];
    const room = KNEE_PLAY * length + Math.max(0, ahead) * Math.tan(MOST_SWIVEL);
    vec3.scaleAndAdd(position, position, forward, clarity * Math.max(0, -ahead));
    vec3.scaleAndAdd(position, position, side, clarity * (clamp(aside, -room, room) - aside));
    // Trackers' own rotations of the legs are those of the pose that was just mended.
    joints[hip].hasRotation = joints[hip + 1].hasRotation = false;
  }
}

/** Turns `rotation` back towards `anchor` until it is within `most` radians of it. */
export function limitTurn(rotation: quat, anchor: ReadonlyQuat, most: number): void {
  const angle = angleBetweenRotations(anchor, rotation);
  if (angle > most) quat.normalize(rotation, quat.slerp(rotation, anchor, rotation, most / angle));
}

/** Moves the collars, the legs and the head of a Body that is on the stage, where the tracker gives nothing for them. */
export function addLife({ joints }: Body): void {
  const chest = joints[JOINT.chest].rotation;
  for (const shoulder of SHOULDERS) {
    const collar = joints[shoulder - 1];
    if (collar.confidence > 0) continue;
    const outward = shoulder === JOINT.left_shoulder ? 1 : -1;
    unrotate(offset, directionBetween(offset, joints[shoulder].position, joints[shoulder + 1].position), chest);
    const rise = COLLAR_RISE * Math.max(0, Math.acos(clamp(-offset[2], -1, 1)) - COLLAR_STARTS);
    quat.rotateZ(
      collar.rotation,
      quat.rotateX(collar.rotation, chest, outward * rise),
      -outward * COLLAR_REACH * offset[0],
    );
  }
  for (const hip of HIPS) {
    if (joints[hip + 1].confidence + joints[hip + 2].confidence > 0) continue;
    // A leg that is not seen stands under its hip, however the trunk leans.
    levelling(turn, joints[hip].rotation, 1);
    for (let index = hip; index <= hip + 3; index++) {
      const { position, rotation } = joints[index];
      vec3.transformQuat(offset, vec3.subtract(offset, position, joints[hip].position), turn);
      vec3.add(position, joints[hip].position, offset);
      if (index <= hip + 1) quat.multiply(rotation, turn, rotation);
    }
  }
  const head = joints[JOINT.head];
  if (!head.hasRotation) quat.multiply(head.rotation, levelling(turn, head.rotation, HEAD_LEVELLING), head.rotation);
}

/** A share of the turn that sets a rotation upright. Someone who lies is left so. */
function levelling(out: quat, rotation: ReadonlyQuat, share: number): quat {
  const tilt = angleBetween(vec3.transformQuat(offset, UP, rotation), UP);
  const fading = 1 - smoothstep(LEVELLING_ENDS[0], LEVELLING_ENDS[1], tilt);
  return quat.slerp(out, IDENTITY, rotationBetween(out, offset, UP), share * fading);
}
