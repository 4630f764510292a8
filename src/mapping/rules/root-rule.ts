import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT } from '../../body/joints.js';
import { unrotate } from '../../math/rotations.js';
import { smoothstep, unwrapAngle } from '../../math/scalars.js';
import { FORWARD, LEFT, newVec3, UP } from '../../math/vectors.js';
import type { Character, Shape } from '../../rig/character.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { Mapper } from '../mapper.js';
import type { RootSection } from './schema.js';

export interface RootPlan {
  readonly travel: number;
  readonly turn: boolean;
  /** What can touch the floor, besides the nodes themselves. */
  readonly shapes: readonly Shape[];
}

export function planRoot({ looks }: Character, section: RootSection): RootPlan {
  const shapes = looks.kind === 'urdf' ? [...looks.visuals, ...looks.collisions] : [];
  return { travel: section.travel ?? 1, turn: section.turn ?? true, shapes };
}

const up = newVec3();

/** How far a shape reaches from its centre along a unit direction in its own frame. */
function reachAlong({ geometry }: Shape, direction: ReadonlyVec3): number {
  const along = Math.abs(direction[2]);
  switch (geometry.kind) {
    case 'box':
      return (
        (Math.abs(direction[0]) * geometry.size[0] +
          Math.abs(direction[1]) * geometry.size[1] +
          along * geometry.size[2]) /
        2
      );
    case 'cylinder':
      return (along * geometry.length) / 2 + Math.sqrt(Math.max(0, 1 - along * along)) * geometry.radius;
    case 'capsule':
      return (along * geometry.length) / 2 + geometry.radius;
    case 'sphere':
      return geometry.radius;
    case 'mesh':
      return 0;
  }
}

/** Moves and turns the character with the performer's pelvis, and rests its lowest point on the floor. */
export class RootRuleMapper implements Mapper {
  private readonly world: WorldPose;
  /** Each link's shapes, with a bound on how far they reach from it, so that most need no closer look. */
  private readonly links: readonly { node: number; reach: number; shapes: readonly Shape[] }[];
  private heading = 0;

  constructor(
    private readonly rig: Rig,
    private readonly plan: RootPlan,
  ) {
    this.world = createWorldPose(rig);
    this.links = [...new Set(plan.shapes.map(({ node }) => node))].map((node) => {
      const shapes = plan.shapes.filter((shape) => shape.node === node);
      const reaches = shapes.map(
        (shape) =>
          vec3.length(shape.position) + Math.hypot(...[FORWARD, LEFT, UP].map((axis) => reachAlong(shape, axis))),
      );
      return { node, reach: Math.max(...reaches), shapes };
    });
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
    for (const { node, reach, shapes } of this.links) {
      if (positions[node][2] - reach >= lowest) continue;
      for (const shape of shapes) {
        const centre = positions[node][2] + vec3.dot(shape.position, unrotate(up, UP, rotations[node]));
        lowest = Math.min(lowest, centre - reachAlong(shape, unrotate(up, up, shape.rotation)));
      }
    }
    return lowest;
  }
}
