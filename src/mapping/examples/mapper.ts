import { quat } from 'gl-matrix';
import { readQuat, writeQuat } from '../../math/flat.js';
import { fromRotationVector, newQuat } from '../../math/rotations.js';
import { clamp } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import type { Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { Measures } from '../../tracking/measures.js';
import type { Mapper } from '../mapper.js';
import { readMeasures, rowOf } from './measures.js';
import type { ExamplesPlan, Output } from './plan.js';
import { kernelCount, kernelsAt } from './regression.js';

/** How far a value goes beyond the examples, as a share of their range. */
const BEYOND = 0.5;

const vector = newVec3();
const rest = newQuat();
const turn = newQuat();

/** Moves the joints that were taught between and a little beyond their examples. */
export class ExamplesMapper implements Mapper {
  private readonly row = rowOf();
  private readonly kernels: Float64Array;

  constructor(
    private readonly rig: Rig,
    private readonly plan: ExamplesPlan,
    private readonly measures: Measures,
  ) {
    this.kernels = new Float64Array(kernelCount(plan.rows.length));
  }

  map(out: Pose): void {
    const { plan } = this;
    const { body, isFirst } = this.measures;
    if (isFirst) this.row.set(rowOf());
    kernelsAt(this.kernels, readMeasures(this.row, body), plan);
    for (const { joint, output } of plan.joints) out.values[joint] = this.valueFor(output);
    for (const { node, outputs } of plan.bones) {
      for (let axis = 0; axis < 3; axis++) vector[axis] = this.valueFor(outputs[axis]);
      quat.multiply(turn, readQuat(rest, this.rig.restRotations, node), fromRotationVector(turn, vector));
      writeQuat(out.rotations, node, turn);
    }
  }

  private valueFor({ offset, places, weights, lowest, highest }: Output): number {
    let value = offset;
    for (let at = 0; at < places.length; at++) value += weights[at] * this.kernels[places[at]];
    const inside = clamp(value, lowest, highest);
    const room = BEYOND * (highest - lowest);
    // Past the last example it slows to a stop, with no kink.
    return room > 0 ? inside + room * Math.tanh((value - inside) / room) : inside;
  }
}
