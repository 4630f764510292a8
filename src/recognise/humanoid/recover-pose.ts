import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { cross, plus, scaled } from '../../math/new-vectors.js';
import { SIDES } from '../../body/joints.js';
import { IDENTITY, newQuat, rotationFromUpAndLeft, unrotate } from '../../math/rotations.js';
import { DEGREE } from '../../math/scalars.js';
import { angleBetween, directionBetween, DOWN, FORWARD, LEFT, newVec3, UP } from '../../math/vectors.js';
import type { WorldPose } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import type { Humanoid } from './humanoid.js';
import type { Limb } from './limb.js';
import { Poser } from './poser.js';
import { acrossOf, leftOf, legLengthOf, snapToAxes, trunkOf } from './stance.js';
import { ballOf, OUTWARD, pointFoot, straightenHand } from './t-pose.js';
import type { Tree } from './tree.js';

/** A direction in the world at one sample. Its length is how much that sample counts. */
type Clue = (sample: WorldPose, index: number) => ReadonlyVec3;

/** The line from hips to shoulders may lean this much in a skeleton that stands straight. Any more is the performer's. */
const BUILT_IN_LEAN = 5 * DEGREE;

/** In most flat feet the ball lies this far below the ankle. That counts for this share of one sample that stands. */
const [INSTEP, USUAL_FOOT] = [22 * DEGREE, 0.03];

const between = ({ positions }: WorldPose, from: number, to: number): vec3 =>
  directionBetween(newVec3(), positions[from], positions[to]);

/** The rotation that turns a node so that the mean of each clue, as the node sees it, lies where it does in T-pose. */
function orient(
  samples: readonly WorldPose[],
  node: number,
  [exact, exactInTPose]: readonly [Clue, ReadonlyVec3],
  [rough, roughInTPose]: readonly [Clue, ReadonlyVec3],
): quat {
  const meanOf = (clue: Clue): vec3 =>
    samples.reduce(
      (sum, sample, at) => plus(sum, unrotate(newVec3(), clue(sample, at), sample.rotations[node])),
      newVec3(),
    );
  const seen = rotationFromUpAndLeft(newQuat(), meanOf(exact), meanOf(rough));
  const wanted = rotationFromUpAndLeft(newQuat(), exactInTPose, roughInTPose);
  return quat.multiply(wanted, wanted, quat.conjugate(seen, seen));
}

/** The trunk's bones as they lie in the samples where the performer stands straightest. */
function recoverTrunk(poser: Poser, samples: readonly WorldPose[], humanoid: Humanoid, vertical: ReadonlyVec3): void {
  const { limbs, hips, spine, bones } = humanoid;
  const weights = samples.map((sample) => {
    const trunk = trunkOf(sample.positions, limbs);
    const straight = limbs.leg.reduce((sum, [hip, knee]) => sum + vec3.dot(between(sample, knee, hip), trunk), 0) / 2;
    return Math.exp(20 * (straight - 1));
  });
  const weighted =
    (clue: (sample: WorldPose) => vec3): Clue =>
    (sample, index) =>
      scaled(clue(sample), weights[index]);
  const up = weighted(({ positions }) => {
    const trunk = trunkOf(positions, limbs);
    const lean = angleBetween(trunk, vertical);
    return vec3.lerp(trunk, trunk, vertical, lean > 5 * BUILT_IN_LEAN ? 0 : Math.min(1, BUILT_IN_LEAN / lean));
  });
  const left = weighted(({ positions }) => leftOf(positions, limbs));
  const acrossHips = weighted(({ positions }) => acrossOf(positions, limbs.leg));
  poser.setRotation(hips, orient(samples, hips, [acrossHips, LEFT], [up, UP]));
  for (const node of [...spine, ...SIDES.flatMap((side) => bones[`${side}Shoulder`] ?? [])]) {
    poser.setRotation(node, orient(samples, node, [up, UP], [left, LEFT]));
  }
}

/** Both segments of a limb, from the axis about which its elbow or knee bends. `bend` is the way its end then goes. */
function recoverLimb(
  poser: Poser,
  samples: readonly WorldPose[],
  [upper, lower, end]: Limb,
  [direction, bend]: readonly ReadonlyVec3[],
  forward: (sample: WorldPose) => vec3,
): void {
  const hinge: Clue = (sample) => {
    const along = between(sample, upper, lower);
    const axis = cross(along, between(sample, lower, end));
    vec3.scale(axis, axis, vec3.length(axis));
    // A limb that never bends is taken to be untwisted.
    return vec3.scaleAndAdd(axis, axis, cross(along, forward(sample)), 0.003 * bend[0]);
  };
  const hingeInTPose = cross(direction, bend);
  const place = (node: number, next: number): void => {
    const along: Clue = (sample) => between(sample, node, next);
    poser.setRotation(node, orient(samples, node, [along, direction], [hinge, hingeInTPose]));
  };
  place(upper, lower);
  place(lower, end);
}

/** A node's mean rotation in T-pose, if it keeps to `leader` as it does on average in the samples. */
function following(poser: Poser, samples: readonly WorldPose[], node: number, leader: number): quat {
  const axisOfLeader =
    (axis: ReadonlyVec3): Clue =>
    (sample) =>
      vec3.transformQuat(newVec3(), axis, sample.rotations[leader]);
  const local = orient(samples, node, [axisOfLeader(UP), UP], [axisOfLeader(LEFT), LEFT]);
  // Riggers line a bone's axes up with its parent's, so what is left over is the performer's habit.
  return quat.multiply(newQuat(), poser.rotationOf(leader), snapToAxes(local, Math.PI));
}

/** A foot and its toes are flat where the ankle is lowest and the shin upright. If it never is, it is shaped as most are. */
function recoverFoot(
  poser: Poser,
  samples: readonly WorldPose[],
  leg: Limb,
  nodes: readonly number[],
  ball: number | undefined,
  up: ReadonlyVec3,
  length: number,
): void {
  const [, knee, ankle] = leg;
  const heights = samples.map(({ positions }) => vec3.dot(positions[ankle], up) / length);
  const lowest = Math.min(...heights);
  const kneeAxis = unrotate(newVec3(), LEFT, poser.rotationOf(knee));
  const left: Clue = (sample) => vec3.transformQuat(newVec3(), kneeAxis, sample.rotations[knee]);
  const flat: Clue = (sample, index) => {
    const shin = between(sample, ankle, knee);
    const standing = Math.exp(60 * Math.max(lowest - heights[index], -1) + 30 * (vec3.dot(shin, up) - 1));
    const toes = ball === undefined ? undefined : between(sample, ankle, ball);
    const usual = toes ? plus(cross(toes, left(sample, index)), toes, -Math.tan(INSTEP)) : shin;
    return plus(scaled(up, standing), usual, USUAL_FOOT / samples.length);
  };
  for (const node of nodes) poser.setRotation(node, orient(samples, node, [flat, UP], [left, LEFT]));
}

/** The T-pose of a Rig whose rest pose says nothing, from samples of its motion. It stands z up and faces +x. */
export function recoverTPose(tree: Tree, humanoid: Humanoid, samples: readonly WorldPose[], up: ReadonlyVec3): Pose {
  const { limbs, bones } = humanoid;
  const poser = new Poser(tree.rig, IDENTITY);
  const forward = ({ positions }: WorldPose): vec3 => cross(leftOf(positions, limbs), trunkOf(positions, limbs));
  recoverTrunk(poser, samples, humanoid, up);
  SIDES.forEach((name, side) => {
    const [arm, leg] = [limbs.arm[side], limbs.leg[side]];
    recoverLimb(poser, samples, arm, [OUTWARD[side], FORWARD], forward);
    poser.setRotation(arm[2], following(poser, samples, arm[2], arm[1]));
    straightenHand(poser, tree, humanoid, side);
    recoverLimb(poser, samples, leg, [DOWN, vec3.negate(newVec3(), FORWARD)], forward);
    const foot = [leg[2], bones[`${name}Toes`] ?? []].flat();
    const ball = ballOf(tree, humanoid, side);
    recoverFoot(poser, samples, leg, foot, ball, up, legLengthOf(samples[0].positions, limbs));
    pointFoot(poser, leg[2], ball);
  });
  return poser.pose;
}
