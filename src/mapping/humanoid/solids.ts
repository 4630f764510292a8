// The room that a character's bones take up. Lengths are in metres, in T-pose, and from each bone's own joint.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { JOINT_NAMES, MAIN_JOINT_COUNT } from '../../body/joints.js';
import { OUTWARD } from '../../recognise/humanoid/t-pose.js';
import type { Tree } from '../../recognise/humanoid/tree.js';
import { pointsIn } from '../../math/flat.js';
import { centroid } from '../../math/new-vectors.js';
import { unrotate } from '../../math/rotations.js';
import { FORWARD, newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import type { BonePlan } from './bone-plans.js';

interface Piece {
  /** Indices among the driven bones. */
  readonly bone: number;
  readonly parent: number;
  /** The joint, from its parent's. */
  readonly offset: ReadonlyVec3;
}

/** A bone that can bear the character's weight. */
export interface Solid extends Piece {
  readonly part: 'body' | 'arm' | 'foot';
  /** The joint and the outermost points, 3 numbers each; and a ball that holds them. */
  readonly points: Float64Array;
  readonly centre: ReadonlyVec3;
  readonly radius: number;
}

/** A hand, a bone of a finger, or toes, which bend where they meet the floor. */
export interface Tip extends Piece {
  /** Its joint of the Body. */
  readonly joint: number;
  readonly direction: ReadonlyVec3;
  /** To the end of all that hangs from it. */
  readonly length: number;
  /** A hand's, parents first. */
  readonly fingers: readonly Tip[];
}

/** As a share of the leg: how far the seat may lie below the hips, or a knee below its joint. */
const OVERHANG = 0.2;

const isTip = ({ from }: BonePlan): boolean => /wrist|toe/.test(JOINT_NAMES[from]);

/** Where a node's part of the character is at rest: its meshes, or its joint in a character that has none. */
function surfaceFinder({ surface }: Character, { rest }: Tree): (node: number) => ReadonlyVec3[] {
  if (surface.length === 0) return (node) => [rest.positions[node]];
  return (node) =>
    surface
      .flatMap((patch) => (patch.node === node ? pointsIn(patch.hull) : []))
      .map((point) => {
        vec3.multiply(point, point, rest.scales[node]);
        return vec3.add(point, vec3.transformQuat(point, point, rest.rotations[node]), rest.positions[node]);
      });
}

/** Both lists have parents first. `leg` is the length of the legs. */
export function measureSolids(
  character: Character,
  tree: Tree,
  driven: readonly BonePlan[],
  leg: number,
): { solids: Solid[]; tips: Tip[] } {
  const { positions, rotations } = tree.rest;
  const surfaceOf = surfaceFinder(character, tree);
  const isDriven = new Set(driven.map(({ node }) => node));
  // Chains that are not driven are hair, tails and skirts, which would give way. A lone node is a hat or a bone's end.
  const carriedBy = (node: number): ReadonlyVec3[] =>
    [node, ...tree.children[node].filter((child) => !isDriven.has(child) && tree.children[child].length === 0)].flatMap(
      surfaceOf,
    );
  const fromJoint = ({ node, after }: BonePlan, point: ReadonlyVec3): vec3 => {
    const local = unrotate(newVec3(), vec3.subtract(newVec3(), point, positions[node]), rotations[node]);
    return vec3.transformQuat(local, local, after);
  };
  const offsetOf = ({ node, parent }: BonePlan): vec3 =>
    parent < 0 ? newVec3() : fromJoint(driven[parent], positions[node]);

  const solidOf = (plan: BonePlan, bone: number): Solid => {
    const name = JOINT_NAMES[plan.from];
    const part = /shoulder|elbow|wrist/.test(name) ? 'arm' : /ankle|toe/.test(name) ? 'foot' : 'body';
    // What hangs far below its bone is cloth too, and must not prop the character up.
    const ends = /hip|knee/.test(name) ? driven.filter(({ parent }) => parent === bone) : [driven[0]];
    const hem = Math.min(...[plan, ...ends].map(({ node }) => positions[node][2])) - OVERHANG * leg;
    const surface = isTip(plan) ? [] : carriedBy(plan.node).filter((point) => point[2] >= hem);
    const points = [positions[plan.node], ...surface].map((point) => fromJoint(plan, point));
    const centre = centroid(points);
    const radius = points.reduce((most, point) => Math.max(most, vec3.distance(point, centre)), 0);
    return {
      bone,
      parent: plan.parent,
      offset: offsetOf(plan),
      part,
      points: Float64Array.from(points.flatMap((point) => [...point])),
      centre,
      radius,
    };
  };

  const tipOf = (plan: BonePlan, bone: number): Tip => {
    const name = JOINT_NAMES[plan.from];
    const outward = vec3.scaleAndAdd(
      newVec3(),
      OUTWARD[Number(name.startsWith('right'))],
      FORWARD,
      Number(name.includes('thumb')),
    );
    const direction = name.endsWith('toe') ? FORWARD : vec3.normalize(outward, outward);
    const length = [plan.node, ...tree.below(plan.node).filter((node) => isDriven.has(node))]
      .flatMap(carriedBy)
      .reduce((most, point) => Math.max(most, vec3.dot(fromJoint(plan, point), direction)), 0);
    const isFinger = ({ from, node }: BonePlan): boolean => from >= MAIN_JOINT_COUNT && tree.isBelow(node, plan.node);
    const fingers = name.endsWith('wrist') ? driven.flatMap((each, at) => (isFinger(each) ? tipOf(each, at) : [])) : [];
    return { bone, parent: plan.parent, offset: offsetOf(plan), joint: plan.from, direction, length, fingers };
  };

  return {
    solids: driven.flatMap((plan, bone) => (plan.from < MAIN_JOINT_COUNT ? solidOf(plan, bone) : [])),
    tips: driven.flatMap((plan, bone) => (isTip(plan) ? tipOf(plan, bone) : [])),
  };
}
