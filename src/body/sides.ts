import { vec3 } from 'gl-matrix';
import { newQuat } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import { copyJoint, type Body, type BodyJoint } from './body.js';
import { JOINT, OPPOSITE_JOINTS } from './joints.js';

const spare: BodyJoint = { position: newVec3(), rotation: newQuat(), confidence: 0, hasRotation: false };

/** Gives each joint its twin's name. */
export function swapSides({ joints }: Body): void {
  for (let index = 0; index < joints.length; index++) {
    const twin = OPPOSITE_JOINTS[index];
    if (twin <= index) continue;
    copyJoint(spare, joints[index]);
    copyJoint(joints[index], joints[twin]);
    copyJoint(joints[twin], spare);
  }
}

/** The performer's mirror image: reflected in the plane y = 0, and relabelled. */
export function mirrorBody(body: Body): void {
  for (const { position, rotation } of body.joints) {
    position[1] = -position[1];
    rotation[0] = -rotation[0];
    rotation[2] = -rotation[2];
  }
  swapSides(body);
  if (body.expressions.size === 0) return;
  const weights = [...body.expressions];
  body.expressions.clear();
  for (const [name, weight] of weights)
    body.expressions.set(
      name.replace(/Left|Right/, (side) => (side === 'Left' ? 'Right' : 'Left')),
      weight,
    );
}

/** No one turns further than this between two frames: the cosine of 135°. */
const REVERSED = -0.7;
/** Sides that stay swapped for this many seconds are the tracker correcting itself. */
const LONGEST_SWAP = 0.6;
/** After a gap of this many seconds the performer may really have turned round. */
const LONGEST_GAP = 0.25;

const across = newVec3();

function addAcross(left: BodyJoint, right: BodyJoint): void {
  if (left.confidence > 0 && right.confidence > 0)
    vec3.subtract(across, vec3.add(across, across, left.position), right.position);
}

/** Undoes frames in which a tracker has mistaken the performer's back for their front. */
export class SideGuard {
  private readonly previous = newVec3();
  private swappedFor = 0;

  /** Returns true when it stops undoing a swap that has lasted, which turns the Body round. */
  check(body: Body, step: number): boolean {
    const { joints } = body;
    vec3.zero(across);
    addAcross(joints[JOINT.left_shoulder], joints[JOINT.right_shoulder]);
    addAcross(joints[JOINT.left_hip], joints[JOINT.right_hip]);
    const reversed = step <= LONGEST_GAP && vec3.dot(vec3.normalize(across, across), this.previous) < REVERSED;
    this.swappedFor = reversed ? this.swappedFor + step : 0;
    const undo = reversed && this.swappedFor <= LONGEST_SWAP;
    vec3.scale(this.previous, across, undo ? -1 : 1);
    if (undo) {
      swapSides(body);
      for (const joint of joints) joint.hasRotation = false;
    }
    return reversed && !undo;
  }

  reset(): void {
    vec3.zero(this.previous);
  }
}
