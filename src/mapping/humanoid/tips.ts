import { quat, vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { ADULT_LEG } from '../../humanoid/units.js';
import { newQuat } from '../../math/rotations.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Clearance } from './clearance.js';
import type { HumanoidPlan } from './plan.js';
import type { Tip } from './solids.js';

/** Metres, as an adult's. The middle of a finger or a toe stays this far above the floor. */
const TIP_HEIGHT = 0.01;
/** How much a hand that points straight down prefers to bend towards its back. */
const BACKWARD = 0.3;

const along = newVec3();
const axis = newVec3();
const bend = newQuat();

/** Bends hands, fingers and toes up where they would go through the floor. */
export class Tips {
  /** By driven bone: its joint's height above where a tip may lie, and how it and those above it were bent. */
  private readonly heights: Float64Array;
  private readonly bends: readonly quat[];
  private readonly floor: number;

  /** `turns` are the driven bones'. */
  constructor(
    private readonly plan: HumanoidPlan,
    private readonly turns: readonly quat[],
    private readonly clearance: Clearance,
  ) {
    this.heights = new Float64Array(plan.driven.length);
    this.bends = plan.driven.map(() => newQuat());
    this.floor = (TIP_HEIGHT * plan.build.legLength) / ADULT_LEG;
  }

  /** Lists in `bent` the bones whose turn changed against their parent's, and returns how many there are. */
  bend(bent: Int32Array, { joints }: Body): number {
    const { heights, bends, turns, clearance } = this;
    const { tips } = this.plan;
    let count = 0;
    for (let index = 0; index < tips.length; index++) {
      const { bone, length, fingers } = tips[index];
      heights[bone] = clearance.heights[bone] + clearance.lift - this.floor;
      if (heights[bone] > length) continue;
      quat.identity(bends[bone]);
      if (this.bendOne(tips[index])) bent[count++] = bone;
      for (let at = 0; at < fingers.length; at++) {
        const { bone: finger, parent, offset, joint } = fingers[at];
        heights[finger] = heights[parent] + vec3.transformQuat(along, offset, turns[parent])[2];
        quat.multiply(turns[finger], quat.copy(bends[finger], bends[parent]), turns[finger]);
        // A finger that is not seen stays at rest, as its hand's length has it.
        if (joints[joint].confidence > 0 && this.bendOne(fingers[at])) bent[count++] = finger;
      }
    }
    return count;
  }

  private bendOne({ bone, direction, length }: Tip): boolean {
    const turn = this.turns[bone];
    const room = Math.max(0, this.heights[bone]);
    const drop = -vec3.transformQuat(along, direction, turn)[2];
    if (drop * length <= room) return false;
    vec3.scaleAndAdd(axis, UP, vec3.transformQuat(axis, UP, turn), BACKWARD * drop);
    vec3.normalize(axis, vec3.cross(axis, along, axis));
    quat.setAxisAngle(bend, axis, Math.asin(Math.min(1, drop)) - Math.asin(room / length));
    quat.multiply(turn, bend, turn);
    quat.multiply(this.bends[bone], bend, this.bends[bone]);
    return true;
  }
}
