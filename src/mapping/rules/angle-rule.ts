import { vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { IDENTITY } from '../../math/rotations.js';
import { approachShare, clamp, lerp, unwrapAngle } from '../../math/scalars.js';
import { angleBetween, newVec3, rejectAxis } from '../../math/vectors.js';
import type { Pose } from '../../rig/pose.js';
import type { Measures } from '../../tracking/measures.js';
import type { Mapper } from '../mapper.js';
import { NEUTRAL_SETTLING, WORLD, type AnglePlan } from './plan.js';

const first = newVec3();
const second = newVec3();
const axis = newVec3();

/** Drives a joint from the angle between two vectors of the Body. */
export class AngleRuleMapper implements Mapper {
  private neutral = 0;
  private wantedNeutral = 0;
  private neutralBody: Body | undefined;
  private previous = 0;
  private started = false;

  constructor(
    private readonly rule: AnglePlan,
    private readonly measures: Measures,
  ) {}

  map(out: Pose): void {
    const { body, neutralBody, step, isFirst } = this.measures;
    if (isFirst) [this.previous, this.started] = [0, false];
    if (this.rule.relative && neutralBody !== this.neutralBody)
      this.wantedNeutral = this.measure((this.neutralBody = neutralBody));
    this.neutral = lerp(this.neutral, this.wantedNeutral, this.started ? approachShare(step, NEUTRAL_SETTLING) : 1);
    this.started = true;
    const { joint, scale, offset, lower, upper } = this.rule.output;
    let angle = this.measure(body) - this.neutral;
    // A signed angle carries on past ±180°, but a joint with limits must not be left wound up against one.
    if (this.rule.about) angle = unwrapAngle(angle, this.previous);
    out.values[joint] = clamp(angle * scale + offset, lower, upper);
    this.previous = scale === 0 ? 0 : (out.values[joint] - offset) / scale;
  }

  private measure({ joints }: Body): number {
    const { rule } = this;
    const frame = rule.segment === WORLD ? IDENTITY : joints[rule.segment].rotation;
    if (rule.from) vec3.transformQuat(first, rule.from, frame);
    else vec3.subtract(first, joints[rule.first[1]].position, joints[rule.first[0]].position);
    vec3.subtract(second, joints[rule.second[1]].position, joints[rule.second[0]].position);
    if (!rule.about) return angleBetween(first, second);
    vec3.transformQuat(axis, rule.about, frame);
    const size = angleBetween(rejectAxis(first, first, axis), rejectAxis(second, second, axis));
    return vec3.dot(vec3.cross(first, first, second), axis) < 0 ? -size : size;
  }
}
