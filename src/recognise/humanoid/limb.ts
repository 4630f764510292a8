import type { Side } from '../../body/joints.js';
import { best } from '../../math/lists.js';
import type { HumanBone, HumanBones } from '../../rig/human-bones.js';
import type { Part } from '../../body/vocabulary.js';
import type { Tree } from './tree.js';

export type LimbKind = 'arm' | 'leg';

/** Shoulder, elbow and wrist; or hip, knee and ankle. */
export type Limb = readonly [upper: number, lower: number, end: number];

/** Left, then right. */
export type LimbPair = readonly [Limb, Limb];
export type Limbs = Readonly<Record<LimbKind, LimbPair>>;

export interface LimbFit {
  readonly limb: Limb;
  /** Higher is more like a limb. It grows with the logarithm of the length. */
  readonly score: number;
}

/** The most nodes from the trunk to a wrist or ankle, helpers and twist bones included. */
export const LIMB_DEPTH = 12;

export function limbBones(side: Side, kind: LimbKind): readonly [HumanBone, HumanBone, HumanBone] {
  return kind === 'arm'
    ? [`${side}UpperArm`, `${side}LowerArm`, `${side}Hand`]
    : [`${side}UpperLeg`, `${side}LowerLeg`, `${side}Foot`];
}

export function limbLength(tree: Tree, [upper, lower, end]: Limb): number {
  return tree.distance(upper, lower) + tree.distance(lower, end);
}

/** How much a name speaks for each joint of a limb. "Shoulder" is the upper arm only where nothing is named "arm". */
const NAME_WEIGHTS: Readonly<Record<LimbKind, readonly Partial<Record<Part, number>>[]>> = {
  arm: [{ arm: 3, shoulder: 1, collar: -3 }, { forearm: 3 }, { hand: 3 }],
  leg: [{ thigh: 3 }, { shin: 3 }, { foot: 3, toe: -3 }],
};

/** What it costs to take the nodes between two joints of a path for no joints at all. */
function skipCost(tree: Tree, path: readonly number[], from: number, to: number): number {
  const length = tree.distance(path[from], path[to]);
  let cost = 0;
  for (let at = from + 1; at < to; at++) {
    const [before, after] = [tree.distance(path[from], path[at]), tree.distance(path[at], path[to])];
    const halves = Math.max(before, after) < 0.6 * length && tree.children[path[at]].length < 3;
    cost += tree.hints[path[at]].twist ? 0 : halves ? 0.15 : 0.5;
  }
  return cost;
}

function nameScore(tree: Tree, node: number, weights: Partial<Record<Part, number>>): number {
  const { part, twist } = tree.hints[node];
  if (twist) return -3;
  // Of "upperarm01" and "upperarm02", the first is the joint.
  const repeats = tree.hints[tree.rig.parents[node]]?.part === part;
  return part === undefined ? 0 : (weights[part] ?? 0) - (repeats && part !== 'shoulder' && weights[part] ? 1 : 0);
}

/**
 * The best limb that ends at the last node of `path`: two long segments of like length, with few nodes inside them,
 * under fitting names. `bonus` adds what the caller knows.
 */
export function fitLimb(
  tree: Tree,
  path: readonly number[],
  kind: LimbKind,
  bonus: (limb: Limb) => number = () => 0,
): LimbFit | undefined {
  const last = path.length - 1;
  const fits: LimbFit[] = [];
  for (let first = Math.max(0, path.length - LIMB_DEPTH); first < last; first++) {
    for (let middle = first + 1; middle < last; middle++) {
      const limb: Limb = [path[first], path[middle], path[last]];
      const [upper, lower] = [tree.distance(limb[0], limb[1]), tree.distance(limb[1], limb[2])];
      const shape = Math.log(upper + lower) - 1.2 * Math.abs(Math.log(upper / lower));
      const names = limb.reduce((sum, node, joint) => sum + nameScore(tree, node, NAME_WEIGHTS[kind][joint]), 0);
      const skipped = skipCost(tree, path, first, middle) + skipCost(tree, path, middle, last);
      fits.push({ limb, score: shape + names - skipped + bonus(limb) });
    }
  }
  return best(fits, ({ score }) => score);
}

/** The limb that the declared bones and the names point to, if they point to one. */
export function namedLimb(tree: Tree, side: Side, kind: LimbKind, declared: HumanBones): Limb | undefined {
  const pins = limbBones(side, kind).map((bone) => declared[bone]);
  const [upper, lower, end] = pins;
  if (upper !== undefined && lower !== undefined && end !== undefined) return [upper, lower, end];
  const above = lower ?? upper;
  const isEnd = (node: number): boolean => {
    const hint = tree.hints[node];
    return hint.side === side && hint.part === (kind === 'arm' ? 'hand' : 'foot') && !hint.helper && !hint.twist;
  };
  const named = [...tree.hints.keys()].filter((node) => isEnd(node) && !isEnd(Math.max(0, tree.rig.parents[node])));
  const ends = end !== undefined ? [end] : above !== undefined ? tree.below(above, LIMB_DEPTH) : named;
  const pinned = (limb: Limb): number => (pins.every((pin, joint) => (pin ?? limb[joint]) === limb[joint]) ? 0 : NaN);
  const fits = ends.flatMap((node) => {
    const path = tree.path(-1, node);
    const trunk = path.findLastIndex((step) => tree.hints[step].side === undefined && tree.children[step].length > 2);
    return fitLimb(tree, path.slice(end === undefined && above === undefined ? trunk + 1 : 0), kind, pinned) ?? [];
  });
  // Of several figures in one file, the first: so that every limb comes from the same one.
  const top = (fit: LimbFit): number => tree.path(-1, fit.limb[0])[0];
  return best(fits, (fit) => fit.score - (top(fit) === top(fits[0]) ? 0 : 2))?.limb;
}
