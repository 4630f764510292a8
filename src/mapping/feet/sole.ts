import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { newQuat, unrotate } from '../../math/rotations.js';
import { smoothstep } from '../../math/scalars.js';
import { softSupport } from '../../math/support.js';
import { DOWN, newVec3 } from '../../math/vectors.js';

/** The outermost points of a foot that stands flat, 3 numbers each, in metres from its ankle. */
export interface SoleShape {
  readonly points: Float64Array;
  /** Those of toes that bend, from their joint. */
  readonly toes?: { readonly joint: ReadonlyVec3; readonly points: Float64Array };
}

/** Points this near the lowest, as a share of the leg, bear weight with it. */
const SOFTNESS = 0.006;

const [down, toePivot, toeRolled, before, joint] = Array.from({ length: 5 }, () => newVec3());

/** A character's real sole: how deep it reaches, and about which point it rolls. */
export class Sole {
  /** How far its lowest point is below the ankle. */
  depth = 0;
  /** The point that bears the weight, in the foot's frame: the heel, the middle of a flat foot, the ball. */
  readonly pivot = newVec3();
  /** How far the last turn moved that point against the ankle. An ankle that moves the opposite way rolls the foot. */
  readonly rolled = newVec3();
  private readonly turn = newQuat();
  private readonly toeTurn = newQuat();
  private readonly softness: number;

  constructor(
    private readonly shape: SoleShape,
    legLength: number,
  ) {
    this.softness = SOFTNESS * legLength;
  }

  /** Takes the world rotations of the foot and its toes, from flat. */
  turnTo(turn: ReadonlyQuat, toeTurn = turn): void {
    const { pivot, rolled, softness } = this;
    const { points, toes } = this.shape;
    this.depth = softSupport(pivot, points, unrotate(down, DOWN, turn), softness);
    vec3.subtract(rolled, vec3.transformQuat(rolled, pivot, turn), vec3.transformQuat(before, pivot, this.turn));
    if (toes) {
      vec3.transformQuat(joint, toes.joint, turn);
      const depth = softSupport(toePivot, toes.points, unrotate(down, DOWN, toeTurn), softness) - joint[2];
      vec3.add(toeRolled, joint, vec3.transformQuat(toeRolled, toePivot, toeTurn));
      vec3.subtract(toeRolled, toeRolled, vec3.transformQuat(before, toes.joint, this.turn));
      vec3.subtract(toeRolled, toeRolled, vec3.transformQuat(before, toePivot, this.toeTurn));
      vec3.lerp(rolled, rolled, toeRolled, smoothstep(-softness, softness, depth - this.depth));
      this.depth = Math.max(this.depth, depth);
      quat.copy(this.toeTurn, toeTurn);
    }
    quat.copy(this.turn, turn);
  }
}

/** How far a flat foot reaches from its ankle along a unit vector. */
export function extentOf({ points }: SoleShape, direction: ReadonlyVec3): number {
  return Math.max(1e-9, softSupport(newVec3(), points, direction, 1));
}
