import { quat, vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import { fromRotationVector, newQuat } from '../../math/rotations.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Clearance } from './clearance.js';
import type { HumanoidPlan } from './plan.js';
import type { Tip } from './solids.js';

/** Metres, as an adult's. The middle of a finger or a toe stays this far above the floor. */
const TIP_HEIGHT = 0.01;
/** How much a hand that points straight down prefers to bend towards its back. */
const BACKWARD = 0.3;
/** Radians a second. A tip that meets the floor end on would otherwise snap flat. */
const FASTEST = 10;

const along = newVec3();
const wanted = newVec3();
const bend = newQuat();

/** Bends hands, fingers and toes up where they would go through the floor. */
export class Tips {
  /** By driven bone: its joint's height above where a tip may lie, and how it and those above it were bent. */
  private readonly heights: Float64Array;
  private readonly bends: readonly quat[];
  /** By driven bone: its own share of that, as a rotation vector. By tip: whether it or a finger is still bent. */
  private readonly ownBends: readonly vec3[];
  private readonly isBent: boolean[];
  private readonly floor: number;
  private mostChange = Infinity;

  /** `turns` are the driven bones'. */
  constructor(
    private readonly plan: HumanoidPlan,
    private readonly turns: readonly quat[],
    private readonly clearance: Clearance,
  ) {
    this.heights = new Float64Array(plan.driven.length);
    this.bends = plan.driven.map(() => newQuat());
    this.ownBends = plan.driven.map(() => newVec3());
    this.isBent = plan.tips.map(() => false);
    this.floor = (TIP_HEIGHT * plan.build.legLength) / ADULT_LEG;
  }

  /** Lists in `bent` the bones whose turn changed against their parent's, and returns how many there are. */
  bend(bent: Int32Array, { joints }: Body, step: number, isFresh: boolean): number {
    const { heights, bends, turns, clearance } = this;
    const { tips } = this.plan;
    let count = 0;
    this.mostChange = isFresh ? Infinity : FASTEST * step;
    for (let index = 0; index < tips.length; index++) {
      const { bone, length, fingers } = tips[index];
      heights[bone] = clearance.heights[bone] + clearance.lift - this.floor;
      if (heights[bone] > length && !this.isBent[index]) continue;
      const before = count;
      quat.identity(bends[bone]);
      if (this.bendOne(tips[index])) bent[count++] = bone;
      for (let at = 0; at < fingers.length; at++) {
        const { bone: finger, parent, offset, joint } = fingers[at];
        heights[finger] = heights[parent] + vec3.transformQuat(along, offset, turns[parent])[2];
        quat.multiply(turns[finger], quat.copy(bends[finger], bends[parent]), turns[finger]);
        // A finger that is not seen stays at rest, as its hand's length has it.
        if (joints[joint].confidence > 0 && this.bendOne(fingers[at])) bent[count++] = finger;
      }
      this.isBent[index] = count > before;
    }
    return count;
  }

  private bendOne({ bone, direction, length }: Tip): boolean {
    const turn = this.turns[bone];
    const own = this.ownBends[bone];
    const room = Math.max(0, this.heights[bone]);
    const drop = -vec3.transformQuat(along, direction, turn)[2];
    if (drop * length <= room) vec3.zero(wanted);
    else {
      vec3.scaleAndAdd(wanted, UP, vec3.transformQuat(wanted, UP, turn), BACKWARD * drop);
      vec3.normalize(wanted, vec3.cross(wanted, along, wanted));
      vec3.scale(wanted, wanted, Math.asin(Math.min(1, drop)) - Math.asin(room / length));
    }
    const change = Math.sqrt(vec3.sqrDist(wanted, own));
    if (change > this.mostChange) vec3.lerp(own, own, wanted, this.mostChange / change);
    else vec3.copy(own, wanted);
    if (vec3.sqrLen(own) === 0) return false;
    quat.multiply(turn, fromRotationVector(bend, own), turn);
    quat.multiply(this.bends[bone], bend, this.bends[bone]);
    return true;
  }
}
