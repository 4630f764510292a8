import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { IDENTITY, newQuat, rotationBetween } from '../math/rotations.js';
import { directionBetween, newVec3 } from '../math/vectors.js';
import type { Body } from './body.js';
import { FIGURE_OFFSETS } from './figure.js';
import { poseOfHand, type HandPose } from './hand-pose.js';
import { presenceAfter } from './holistic-points.js';
import { JOINT, JOINT_PARENTS, type Side } from './joints.js';

/** Follows one hand, and puts it on the end of a Body's arm. A hand that blurs or hides is held, and then opens. */
export class HandTracker {
  private last: { readonly pose: HandPose; forearm?: ReadonlyVec3 } | undefined;
  private unseen = Infinity;

  constructor(readonly side: Side) {}

  get isPresent(): boolean {
    return presenceAfter(this.unseen) > 0;
  }

  /** `step` is the seconds since the last picture. */
  see(points: readonly ReadonlyVec3[] | undefined, step: number): void {
    this.unseen = points ? 0 : this.unseen + step;
    if (points) this.last = { pose: poseOfHand(points, this.side) };
  }

  addTo({ joints }: Body): void {
    const { side, last } = this;
    const [elbow, wrist] = [joints[JOINT[`${side}_elbow`]], joints[JOINT[`${side}_wrist`]]];
    const presence = presenceAfter(this.unseen);
    if (!last || presence === 0 || wrist.confidence === 0) return;
    // A held hand goes along with its forearm.
    const forearm = directionBetween(newVec3(), elbow.position, wrist.position);
    quat.multiply(wrist.rotation, rotationBetween(newQuat(), (last.forearm ??= forearm), forearm), last.pose.rotation);
    wrist.hasRotation = true;
    const place = (index: number, offset: ReadonlyVec3, rotation: ReadonlyQuat): void => {
      const [joint, parent] = [joints[index], joints[JOINT_PARENTS[index]]];
      vec3.add(joint.position, parent.position, vec3.transformQuat(joint.position, offset, parent.rotation));
      quat.multiply(joint.rotation, parent.rotation, quat.slerp(joint.rotation, IDENTITY, rotation, presence));
      joint.confidence = wrist.confidence;
      joint.hasRotation = true;
    };
    place(JOINT[`${side}_hand`], FIGURE_OFFSETS[JOINT[`${side}_hand`]], IDENTITY);
    last.pose.fingers.forEach(({ offset, rotation }, at) => place(JOINT[`${side}_thumb_1`] + at, offset, rotation));
  }
}
