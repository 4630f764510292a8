// A webcam's tracker knows well where each joint is in the picture, and only guesses at depth. The camera is at the
// origin and looks along −x. Lengths are in metres.
import { vec3 } from 'gl-matrix';
import { PICTURED_JOINTS, type Body } from '../body/body.js';
import { JOINT, JOINT_PARENTS } from '../body/joints.js';
import { newQuat, rotationBetween, unrotate } from '../math/rotations.js';
import { approachShare, DEGREE, lerp } from '../math/scalars.js';
import { angleBetween, newVec3 } from '../math/vectors.js';
import { Odometer } from './odometer.js';

const AXIS = newVec3(-1, 0, 0);
/** A picture that puts the performer further than this from where their joints are is of other axes. */
const MOST_DISAGREEMENT = 20 * DEGREE;
/** A joint that the body hides is still well placed, once the whole performer is in view. It gets this confidence. */
const HIDDEN = 0.3;
/** So they are from this distance, with an ankle no further below the axis than this slope, which any picture holds. */
const [STANDING_BACK, IN_VIEW] = [2, 0.3];
/** Seconds over which a bone's depth is averaged. */
const DEPTH_MEMORY = 0.025;
/** A bone's length is taken as what it exceeds in the picture for this share of the time. It is learnt at this rate. */
const [SEEN_LONGER, LEARNING] = [0.1, 0.03];
/** How much of a bone's depth comes from its foreshortening, and the depth below which its sign is in doubt. */
const [FORESHORTENING, DOUBTFUL_DEPTH] = [0.55, 0.05];

const ANKLES = [JOINT.left_ankle, JOINT.right_ankle];
const BONES = PICTURED_JOINTS.filter((joint) => PICTURED_JOINTS.includes(JOINT_PARENTS[joint]));
const [middle, ray, bone, sight] = Array.from({ length: 4 }, () => newVec3());
const toPerformer = newQuat();
const rays = PICTURED_JOINTS.map(() => newVec3());
const before = JOINT_PARENTS.map(() => newVec3());

/**
 * Puts each joint on its own ray through the picture, and finds a limb's depth from how its bones are foreshortened.
 * The tracker's own pose is that seen by a camera that looks straight at the performer, so it is turned back first.
 */
export class CameraModel {
  private started = false;
  private readonly odometer = new Odometer();
  private readonly bones = BONES.map(() => ({ length: 0, depth: 0 }));

  reset(): void {
    this.started = false;
  }

  /** Returns whether the Body had a picture to go by. */
  apply(body: Body, picture: readonly number[] | undefined, step: number): boolean {
    const { joints } = body;
    if (!picture) return false;
    const isInView = (ankle: number): boolean =>
      joints[ankle].confidence > 0 ||
      (-joints[ankle].position[0] > STANDING_BACK && picture[2 * PICTURED_JOINTS.indexOf(ankle) + 1] > -IN_VIEW);
    const isWhole = ANKLES.some(isInView);
    let count = 0;
    for (const vector of [middle, ray]) vec3.zero(vector);
    PICTURED_JOINTS.forEach((index, at) => {
      vec3.set(rays[at], -1, picture[2 * at], picture[2 * at + 1]);
      if (isWhole) joints[index].confidence = Math.max(HIDDEN, joints[index].confidence);
      if (joints[index].confidence === 0) return;
      vec3.lerp(middle, middle, joints[index].position, 1 / ++count);
      vec3.lerp(ray, ray, rays[at], 1 / count);
    });
    if (count < 2 || !(angleBetween(middle, ray) < MOST_DISAGREEMENT) || !(middle[0] < 0)) return false;
    rotationBetween(toPerformer, AXIS, vec3.normalize(sight, ray));

    const isFresh = !this.started;
    const range = this.measureRange(body);
    if (!(range > 0 && range < Infinity)) return false;
    for (let index = 0; index < joints.length; index++) vec3.copy(before[index], joints[index].position);
    for (let index = 0; index < joints.length; index++) {
      const { position, confidence } = joints[index];
      const at = PICTURED_JOINTS.indexOf(index);
      if (confidence === 0) continue;
      if (at >= 0) vec3.scale(position, rays[at], range + middle[0] - position[0]);
      else vec3.scaleAndAdd(position, vec3.subtract(position, position, middle), AXIS, range);
      vec3.transformQuat(position, position, toPerformer);
    }
    this.foreshorten(body, isFresh, step);
    const further = this.odometer.rangeOf(body, range, sight, isFresh, step) - range;
    for (const { position, confidence } of joints)
      if (confidence > 0) vec3.scaleAndAdd(position, position, sight, further);
    this.started = true;
    return true;
  }

  /** The distance at which the pose is as large as in the picture. It leaves `rays` in the turned camera's frame. */
  private measureRange({ joints }: Body): number {
    let [inWorld, inPicture] = [0, 0];
    PICTURED_JOINTS.forEach((index, at) => {
      unrotate(rays[at], rays[at], toPerformer);
      vec3.scale(rays[at], rays[at], -1 / rays[at][0]);
      if (joints[index].confidence === 0) return;
      vec3.subtract(bone, joints[index].position, middle);
      for (let axis = 1; axis < 3; axis++) {
        inWorld += (bone[axis] + rays[at][axis] * bone[0]) ** 2;
        inPicture += rays[at][axis] ** 2;
      }
    });
    return Math.sqrt(inWorld / inPicture);
  }

  private foreshorten({ joints }: Body, isFresh: boolean, step: number): void {
    for (let index = JOINT.head + 1; index < joints.length; index++) {
      const { position, confidence } = joints[index];
      const parent = joints[JOINT_PARENTS[index]];
      const at = BONES.indexOf(index);
      if (confidence === 0 || parent.confidence === 0 || (at < 0 && PICTURED_JOINTS.includes(index))) continue;
      if (at < 0) {
        // Hands, fingers and toes go with their limbs. What has a rotation of its own is in the world's axes already.
        vec3.subtract(bone, before[index], before[JOINT_PARENTS[index]]);
        vec3.add(position, parent.position, parent.hasRotation ? bone : vec3.transformQuat(bone, bone, toPerformer));
        continue;
      }
      const known = this.bones[at];
      vec3.subtract(bone, position, parent.position);
      const guessed = before[JOINT_PARENTS[index]][0] - before[index][0];
      vec3.scaleAndAdd(bone, bone, vec3.normalize(ray, position), -vec3.dot(bone, ray));
      const across = Math.sqrt(vec3.sqrLen(bone));
      // A running quantile, which a bone that points at the camera for a while hardly shortens.
      known.length ||= Math.hypot(across, guessed);
      known.length += LEARNING * step * (across > known.length ? 1 - SEEN_LONGER : -SEEN_LONGER);
      const implied = Math.sqrt(Math.max(0, known.length ** 2 - across ** 2)) * Math.tanh(guessed / DOUBTFUL_DEPTH);
      known.depth = lerp(
        known.depth,
        lerp(guessed, implied, FORESHORTENING),
        isFresh ? 1 : approachShare(step, DEPTH_MEMORY),
      );
      vec3.scaleAndAdd(position, vec3.add(position, parent.position, bone), ray, known.depth);
    }
  }
}
