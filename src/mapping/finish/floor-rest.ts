import { vec3 } from 'gl-matrix';
import { unrotate } from '../../math/rotations.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';

const up = newVec3();

/** Rests a character's lowest point on the floor, where nothing else has placed its feet. */
export class FloorRest {
  private readonly world: WorldPose;

  constructor(private readonly character: Character) {
    this.world = createWorldPose(character.rig);
  }

  rest(pose: Pose): void {
    const { rig, surface, collision } = this.character;
    const { positions, rotations, scales } = forwardKinematics(this.world, rig, pose);
    let lowest = Infinity;
    for (const position of positions) lowest = Math.min(lowest, position[2]);
    for (const patches of [surface, collision]) {
      for (const { node, hull } of patches) {
        vec3.multiply(up, unrotate(up, UP, rotations[node]), scales[node]);
        for (let at = 0; at < hull.length; at += 3)
          lowest = Math.min(
            lowest,
            positions[node][2] + up[0] * hull[at] + up[1] * hull[at + 1] + up[2] * hull[at + 2],
          );
      }
    }
    pose.rootPosition[2] -= lowest;
  }
}
