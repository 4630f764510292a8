import { quat, vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT } from '../../body/joints.js';
import { unrotate } from '../../math/rotations.js';
import { smoothstep, unwrapAngle } from '../../math/scalars.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Character, Patch } from '../../rig/character.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { Mapper } from '../mapper.js';
import type { RootSection } from './schema.js';

export interface RootPlan {
  readonly travel: number;
  readonly turn: boolean;
  /** What can touch the floor, besides the nodes themselves. */
  readonly shapes: readonly Pick<Patch, 'node' | 'hull'>[];
}

export function planRoot({ surface, collision }: Character, section: RootSection): RootPlan {
  const shapes = [...surface, ...collision].map(({ node, hull }) => ({ node, hull }));
  return { travel: section.travel ?? 1, turn: section.turn ?? true, shapes };
}

const up = newVec3();

/** Moves and turns the character with the performer's pelvis, and rests its lowest point on the floor. */
export class RootRuleMapper implements Mapper {
  private readonly world: WorldPose;
  private heading = 0;

  constructor(
    private readonly rig: Rig,
    private readonly plan: RootPlan,
  ) {
    this.world = createWorldPose(rig);
  }

  map(out: Pose, body: Body): void {
    const { position, rotation } = body.joints[JOINT.pelvis];
    // The twist about the vertical is undefined upside down, so a cartwheel keeps the heading that it began with.
    const upright = smoothstep(0.1, 0.3, rotation[2] ** 2 + rotation[3] ** 2);
    if (this.plan.turn) this.heading += upright * unwrapAngle(2 * Math.atan2(rotation[2], rotation[3]) - this.heading);
    quat.setAxisAngle(out.rootRotation, UP, this.heading);
    vec3.set(out.rootPosition, position[0] * this.plan.travel, position[1] * this.plan.travel, 0);
    this.rest(out);
  }

  /** Lowers or raises a Pose until it touches the floor. */
  rest(pose: Pose): void {
    pose.rootPosition[2] -= this.lowestPoint(pose);
  }

  reset(): void {
    this.heading = 0;
  }

  private lowestPoint(pose: Pose): number {
    const { positions, rotations } = forwardKinematics(this.world, this.rig, pose);
    let lowest = Infinity;
    for (const position of positions) lowest = Math.min(lowest, position[2]);
    for (const { node, hull } of this.plan.shapes) {
      unrotate(up, UP, rotations[node]);
      for (let at = 0; at < hull.length; at += 3)
        lowest = Math.min(lowest, positions[node][2] + up[0] * hull[at] + up[1] * hull[at + 1] + up[2] * hull[at + 2]);
    }
    return lowest;
  }
}
