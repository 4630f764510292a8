// What a humanoid's T-pose and meshes tell of its body. Lengths are in metres, upright and facing +x.
import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { TwoBones } from '../../ik/two-bone.js';
import { hullOf } from '../../math/hull.js';
import { least, most } from '../../math/lists.js';
import { minus, plus } from '../../math/new-vectors.js';
import { newQuat } from '../../math/rotations.js';
import { DOWN, LEFT, newVec3 } from '../../math/vectors.js';
import type { Humanoid } from '../../recognise/humanoid/humanoid.js';
import { soleHeight } from '../../recognise/humanoid/sole.js';
import { legLengthOf, middleOf } from '../../recognise/humanoid/stance.js';
import { ballOf, OUTWARD } from '../../recognise/humanoid/t-pose.js';
import type { Tree } from '../../recognise/humanoid/tree.js';
import type { WorldPose } from '../../rig/kinematics.js';
import type { SoleShape } from '../feet/sole.js';
import type { Biped } from '../feet/stride.js';
import type { BonePlan } from './bone-plans.js';
import type { Surfaces } from './surfaces.js';

export interface LimbBuild extends TwoBones {
  /** The driven bone that it hangs from, and its first joint from that bone's. */
  readonly parent: number;
  readonly offset: ReadonlyVec3;
  /** False where the mapping leaves one of its two bones at rest. */
  readonly isDriven: boolean;
}

export interface Build extends Biped {
  /** The left and right arm, and then the legs. */
  readonly limbs: readonly LimbBuild[];
  /** For each driven bone, its joint from its parent's; for the first, from the middle of the hip joints. */
  readonly offsets: readonly ReadonlyVec3[];
  /** The frame that the first bone's translation is in. */
  readonly top: { readonly origin: ReadonlyVec3; readonly fromWorld: ReadonlyQuat; readonly scale: ReadonlyVec3 };
}

/** As shares of the leg, for a foot with no mesh: the heel behind the ankle, and the least that the ball is ahead. */
const [HEEL, SHORTEST_FOOT] = [0.05, 0.1];
/** An ankle that is higher than this share of the leg does not stand on the file's zero. */
const HIGHEST_ANKLE = 0.4;

function measureSole(tree: Tree, humanoid: Humanoid, pose: WorldPose, surfaces: Surfaces, side: number): SoleShape {
  const { positions } = pose;
  const { limbs, bones } = humanoid;
  const ankle = positions[limbs.leg[side][2]];
  const toes = side === 0 ? bones.leftToes : bones.rightToes;
  const from = (origin: ReadonlyVec3, points: readonly ReadonlyVec3[]): Float64Array =>
    hullOf(points.flatMap((point) => [...minus(point, origin)]));
  const [foot, tips] = [limbs.leg[side][2], toes].map((node) => (node === undefined ? [] : surfaces.outermostOf(node)));
  if (foot.length > 0 && toes !== undefined && tips.length > 0)
    return {
      points: from(ankle, foot),
      toes: { joint: minus(positions[toes], ankle), points: from(positions[toes], tips) },
    };
  if (foot.length + tips.length > 0) return { points: from(ankle, [...foot, ...tips]) };

  // A character is modelled standing on zero, which tells of heels and soles that its bones do not.
  const leg = legLengthOf(positions, limbs);
  const height = middleOf(tree.rest.positions, limbs.leg, 2)[2];
  const shinEnd = least(surfaces.outermostOf(limbs.leg[side][1]).map((point) => point[2]));
  const standsOnZero = height > 0 && height < HIGHEST_ANKLE * leg;
  const depth = Math.max(ankle[2] - shinEnd, standsOnZero ? height : height - soleHeight(tree, humanoid));
  const ball = Math.max(
    positions[ballOf(tree, humanoid, side) ?? limbs.leg[side][2]][0] - ankle[0],
    SHORTEST_FOOT * leg,
  );
  return { points: from(ankle, [plus(ankle, [-HEEL * leg, 0, -depth]), plus(ankle, [ball, 0, -depth]), ankle]) };
}

export function measureBuild(
  tree: Tree,
  humanoid: Humanoid,
  pose: WorldPose,
  driven: readonly BonePlan[],
  surfaces: Surfaces,
): Build {
  const { rig, rest } = tree;
  const { positions } = pose;
  const { limbs, hips } = humanoid;
  const order = driven.map(({ node }) => node);
  const limbOf = ([root, middle, end]: readonly number[], index: number): LimbBuild => {
    const parent = order.findLastIndex((node) => tree.isBelow(root, node));
    return {
      upper: vec3.distance(positions[root], positions[middle]),
      lower: vec3.distance(positions[middle], positions[end]),
      along: index < 2 ? OUTWARD[index] : DOWN,
      hinge: index < 2 ? newVec3(0, 0, -OUTWARD[index][1]) : LEFT,
      parent: Math.max(0, parent),
      offset: minus(positions[root], positions[order[Math.max(0, parent)]]),
      isDriven: order.includes(root) && order.includes(middle),
    };
  };
  const heights = order.flatMap((node) => surfaces.outermostOf(node).map((point) => point[2]));
  const above = rig.parents[hips];
  const { rotation, scale } = rig.basis;
  return {
    legLength: legLengthOf(positions, limbs),
    height: most(heights) - least(heights),
    soles: [0, 1].map((side) => measureSole(tree, humanoid, pose, surfaces, side)),
    limbs: [...limbs.arm, ...limbs.leg].map(limbOf),
    offsets: driven.map(({ node, parent }) =>
      minus(positions[node], parent < 0 ? middleOf(positions, limbs.leg, 0) : positions[order[parent]]),
    ),
    top: {
      origin: above < 0 ? newVec3() : rest.positions[above],
      fromWorld: quat.conjugate(newQuat(), above < 0 ? rotation : rest.rotations[above]),
      scale: above < 0 ? newVec3(scale, scale, scale) : rest.scales[above],
    },
  };
}
