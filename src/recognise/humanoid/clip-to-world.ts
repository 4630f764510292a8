import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { ANKLE_HEIGHT } from '../../body/figure.js';
import { best, mean } from '../../math/lists.js';
import { newQuat, rotationBetween } from '../../math/rotations.js';
import { median, quantile } from '../../math/scalars.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Humanoid } from './humanoid.js';
import { AXES, leftOf, legLengthOf, middleOf, uprightOf, type Positions } from './stance.js';
import { ADULT_LEG, unitsOfLeg, type Units } from './units.js';

/** From a clip's own world to ours: position = shift + rotation · units · the clip's position. */
export interface ClipToWorld {
  readonly rotation: quat;
  readonly units: Units;
  readonly shift: vec3;
}

function lowestJoints(samples: readonly Positions[], { arm, leg }: Humanoid['limbs'], up: ReadonlyVec3): number[] {
  return samples.map((at) => Math.min(...[...arm, ...leg].flat().map((node) => vec3.dot(at[node], up))));
}

/**
 * The axis along which the performer mostly stands. Someone may lie throughout, so it also counts whether the body
 * rests on that axis's zero, whether it travels along it as in a crawl, and whether the rest pose and the format agree.
 */
export function findUp(samples: readonly Positions[], humanoid: Humanoid): ReadonlyVec3 {
  const { limbs } = humanoid;
  const leg = legLengthOf(samples[0], limbs);
  const restUp = vec3.transformQuat(newVec3(), UP, humanoid.stance);
  const scoreOf = (axis: ReadonlyVec3): number => {
    const upright = mean(samples.map((at) => vec3.dot(uprightOf(at, limbs), axis)));
    const lowest = lowestJoints(samples, limbs, axis).map((height) => height / leg);
    const grounded = mean(lowest.map((height) => Number(height > -0.02 && height < 0.25)));
    const travel = Math.min(1, (quantile(lowest, 0.9) - quantile(lowest, 0.1)) / 2);
    const atRest = humanoid.standsAtRest ? Math.max(0, vec3.dot(restUp, axis)) : 0;
    return upright + 0.8 * grounded - 0.4 * travel + 0.45 * atRest + 0.25 * Math.max(0, vec3.dot(UP, axis));
  };
  return best(AXES, scoreOf) ?? UP;
}

/** The height of the floor, given where the ankles are lowest. The file's own zero stays if feet can stand on it. */
function findFloor(samples: readonly Positions[], { limbs }: Humanoid, up: ReadonlyVec3, leg: number): number {
  const ankle = quantile(lowestJoints(samples, limbs, up), 0.2);
  return ankle > 0.04 * leg && ankle < 0.15 * leg ? 0 : ankle - (ANKLE_HEIGHT / ADULT_LEG) * leg;
}

/** Puts a clip on the floor, in metres, starting at the origin and facing +x to the nearest quarter turn. */
export function findClipToWorld(samples: readonly Positions[], humanoid: Humanoid, up: ReadonlyVec3): ClipToWorld {
  const leg = median(samples.map((at) => legLengthOf(at, humanoid.limbs)));
  const units = unitsOfLeg(leg);
  // Many clips open with one frame of T-pose, which is not where the motion starts.
  const start = samples[Math.min(1, samples.length - 1)];
  const rotation = rotationBetween(newQuat(), up, UP);
  const [x, y] = vec3.transformQuat(newVec3(), leftOf(start, humanoid.limbs), rotation);
  const quarters = Math.round(Math.atan2(x, y) / (Math.PI / 2));
  quat.multiply(rotation, quat.setAxisAngle(newQuat(), UP, (quarters * Math.PI) / 2), rotation);
  const shift = vec3.transformQuat(newVec3(), middleOf(start, humanoid.limbs.leg, 0), rotation);
  shift[2] = findFloor(samples, humanoid, up, leg);
  return { rotation, units, shift: vec3.scale(shift, shift, -units.metres) };
}
