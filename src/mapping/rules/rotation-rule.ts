import { quat, vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { toEuler } from '../../math/euler.js';
import { IDENTITY, newQuat, relativeRotation } from '../../math/rotations.js';
import { approachShare, clamp, unwrapAngle } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import type { Pose } from '../../rig/pose.js';
import type { Measures } from '../../tracking/measures.js';
import type { Mapper } from '../mapper.js';
import { NEUTRAL_SETTLING, WORLD, type RotationPlan } from './plan.js';

/** Joints wait at their limits until other angles for the same rotation fit them better by this many radians. */
const SWITCH_MARGIN = 0.6;

const rotation = newQuat();
const candidate = newVec3();

/** Drives three chained hinges from the rotation of one segment in another's frame. */
export class RotationRuleMapper implements Mapper {
  private readonly fromNeutral = newQuat();
  private readonly wantedFromNeutral = newQuat();
  /** The last frame's angles, before scale, offset and limits. */
  private readonly angles = newVec3();
  /** The middle of each angle's range. */
  private readonly centre = newVec3();
  /** The two sets of angles for one rotation have middle angles that add up to this. */
  private readonly middleSum: number;
  private neutralBody: Body | undefined;
  private started = false;

  constructor(
    private readonly rule: RotationPlan,
    private readonly measures: Measures,
  ) {
    rule.outputs.forEach((output, index) => {
      const middle = output ? ((output.lower + output.upper) / 2 - output.offset) / output.scale : 0;
      this.centre[index] = Number.isFinite(middle) ? middle : 0;
    });
    this.middleSum = vec3.dot(rule.axes[0], rule.axes[2]) === 0 ? Math.PI : 0;
  }

  map(out: Pose): void {
    const { angles, rule } = this;
    const { body, neutralBody, step, isFirst } = this.measures;
    if (isFirst) vec3.zero(angles);
    this.started &&= !isFirst;
    if (rule.relative && neutralBody !== this.neutralBody)
      quat.conjugate(this.wantedFromNeutral, this.measure((this.neutralBody = neutralBody)));
    const settled = this.started ? approachShare(step, NEUTRAL_SETTLING) : 1;
    quat.normalize(this.fromNeutral, quat.slerp(this.fromNeutral, this.fromNeutral, this.wantedFromNeutral, settled));
    quat.multiply(rotation, this.measure(body), this.fromNeutral);
    toEuler(angles, rotation, rule.axes, angles);
    if (!this.started && Math.cos(angles[1]) < 0 && this.middleSum !== 0)
      this.centred(angles, flip(angles, angles, Math.PI));
    if (this.excess(angles) > 0) this.lookForRoom(this.started ? SWITCH_MARGIN : 0);
    this.started = true;
    for (let index = 0; index < 3; index++) {
      const output = rule.outputs[index];
      if (output)
        out.values[output.joint] = clamp(angles[index] * output.scale + output.offset, output.lower, output.upper);
    }
  }

  private measure({ joints }: Body): quat {
    const { from, to } = this.rule;
    return relativeRotation(
      rotation,
      from === WORLD ? IDENTITY : joints[from].rotation,
      to === WORLD ? IDENTITY : joints[to].rotation,
    );
  }

  private lookForRoom(margin: number): void {
    const { angles } = this;
    if (this.excess(this.centred(candidate, angles)) + margin < this.excess(angles)) vec3.copy(angles, candidate);
    this.centred(candidate, flip(candidate, angles, this.middleSum));
    if (this.excess(candidate) + margin < this.excess(angles)) vec3.copy(angles, candidate);
  }

  private centred(out: vec3, angles: vec3): vec3 {
    for (let index = 0; index < 3; index++) out[index] = unwrapAngle(angles[index], this.centre[index]);
    return out;
  }

  /** How far the angles lie outside their joints' limits, in radians of the Body. */
  private excess(angles: vec3): number {
    let sum = 0;
    for (let index = 0; index < 3; index++) {
      const output = this.rule.outputs[index];
      if (!output || output.scale === 0) continue;
      const value = angles[index] * output.scale + output.offset;
      sum += Math.abs((value - clamp(value, output.lower, output.upper)) / output.scale);
    }
    return sum;
  }
}

/** The other set of angles for the same rotation. */
function flip(out: vec3, angles: vec3, middleSum: number): vec3 {
  return vec3.set(out, angles[0] + Math.PI, middleSum - angles[1], angles[2] + Math.PI);
}
