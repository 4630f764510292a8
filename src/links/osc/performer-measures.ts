import { vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT, SIDES } from '../../body/joints.js';
import { twistAngle } from '../../math/rotations.js';
import { approachShare, lerp, unwrapAngle } from '../../math/scalars.js';
import { angleBetween, directionBetween, newVec3, UP } from '../../math/vectors.js';

/** The joints whose mean speed is the performer's energy. */
const EXTREMITIES = [JOINT.head, JOINT.left_wrist, JOINT.right_wrist, JOINT.left_ankle, JOINT.right_ankle];
/** Seconds over which the energy is smoothed. */
const ENERGY_SMOOTHING = 0.15;
/** A longer step, in seconds, is a seek or a loss, across which nothing has a speed. */
const LONGEST_STEP = 0.5;

const spine = newVec3();

/** What sound and light most often follow, in metres, radians and seconds. */
export class PerformerMeasures {
  private readonly previous = EXTREMITIES.map(() => newVec3());
  private time = NaN;
  private energy = 0;

  read({ joints }: Body, time: number): Record<string, readonly number[]> {
    const step = time - this.time;
    let distance = 0;
    EXTREMITIES.forEach((joint, index) => {
      distance += vec3.distance(this.previous[index], joints[joint].position) / EXTREMITIES.length;
      vec3.copy(this.previous[index], joints[joint].position);
    });
    if (step > 0 && step < LONGEST_STEP)
      this.energy = lerp(this.energy, distance / step, approachShare(step, ENERGY_SMOOTHING));
    this.time = time;
    const pelvis = joints[JOINT.pelvis];
    const [left, right] = SIDES.map((side) => joints[JOINT[`${side}_wrist`]].position);
    return {
      position: [...pelvis.position],
      heading: [unwrapAngle(twistAngle(pelvis.rotation, UP))],
      lean: [angleBetween(directionBetween(spine, pelvis.position, joints[JOINT.neck].position), UP)],
      head: [...joints[JOINT.head].position],
      left_hand: [...left],
      right_hand: [...right],
      hands_apart: [vec3.distance(left, right)],
      energy: [this.energy],
    };
  }
}
