// Simple game rigs stop short: an arm with no hand bone, or one rigid piece for a whole limb. A humanoid needs three
// joints in each limb, so empty nodes are added where they would be.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { SIDES, type Side } from '../../body/joints.js';
import { pointsIn } from '../../math/flat.js';
import { most } from '../../math/lists.js';
import { centroid, minus, plus } from '../../math/new-vectors.js';
import { unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { limbBones, type LimbKind } from '../../recognise/humanoid/limb.js';
import { Tree } from '../../recognise/humanoid/tree.js';
import type { Patch } from '../../rig/character.js';
import { offsetOf } from './flesh.js';
import type { GltfJson } from './json.js';
import { findGirdles } from './loose-limbs.js';
import type { NodeTree } from './tree.js';

const MARK = 'addedByStandin';
/** Shares of the way to the far end of a bone's flesh: of a whole limb, and of a lower arm or leg with its hand or foot. */
const ALONG = { whole: [0.42, 0.85], lower: [0.75] };
/** Points beyond this share of the furthest one's distance make up a far end. */
const END_BEGINS = 0.8;

export const isAdded = ({ extras }: GltfJson['nodes'][number]): boolean =>
  typeof extras === 'object' && extras !== null && MARK in extras;

/** The JSON with the joints that its named limbs lack; the same object if they lack none. */
export function withMissingJoints(
  json: GltfJson,
  { rig, gltfNodes }: NodeTree,
  isBody: readonly boolean[],
  measure: () => readonly Patch[],
): GltfJson {
  const tree = new Tree(rig);
  const { positions, rotations, scales } = tree.rest;
  let surface: readonly Patch[] | undefined;
  const nodes = structuredClone(json.nodes);

  /** Adds a chain below a node, through points in the world. */
  const add = (top: number, names: readonly string[], points: readonly ReadonlyVec3[]): void => {
    let [parent, from]: [number, ReadonlyVec3] = [gltfNodes[top], positions[top]];
    points.forEach((point, at) => {
      const translation = [
        ...vec3.divide(newVec3(), unrotate(newVec3(), minus(point, from), rotations[top]), scales[top]),
      ];
      if (!translation.every(Number.isFinite) || (vec3.equals(point, from) && names[at] !== 'hips')) return;
      (nodes[parent].children ??= []).push(nodes.length);
      [parent, from] = [nodes.push({ name: names[at], translation, extras: { [MARK]: true } }) - 1, point];
    });
  };
  const towardsEnd = (node: number, shares: readonly number[]): ReadonlyVec3[] => {
    const own = (surface ??= measure()).filter((patch) => patch.node === node).flatMap(({ hull }) => pointsIn(hull));
    const offsets = own.map((point) => offsetOf(point, node, tree.rest));
    const furthest = most(offsets.map(vec3.length));
    const end = centroid(offsets.filter((offset) => vec3.length(offset) > END_BEGINS * furthest));
    return shares.map((share) => plus(positions[node], end, share));
  };
  const onward = (node: number): number[] =>
    tree.children[node].filter((child) => isBody[child] && !tree.isTip(child) && !tree.hints[child].twist);

  const complete = (side: Side, kind: LimbKind): void => {
    const isPart = (node: number): boolean => {
      const { side: own, part, phrase, helper } = tree.hints[node];
      return (
        isBody[node] &&
        !helper &&
        own === side &&
        (kind === 'arm' ? part === 'arm' : part === 'thigh' || phrase.endsWith('leg'))
      );
    };
    const uppers = [...rig.names.keys()].filter(
      (node) => isPart(node) && !tree.path(-1, rig.parents[node]).some(isPart),
    );
    if (uppers.length !== 1) return;
    const [[upper], [, ...names]] = [uppers, limbBones(side, kind)];
    const end = kind === 'arm' ? 'hand' : 'foot';
    if (tree.below(upper).some((node) => isBody[node] && tree.hints[node].part === end)) return;
    const [lower, ...others] = onward(upper);
    if (onward(upper).length === 0) return add(upper, names, towardsEnd(upper, ALONG.whole));
    const digits = onward(lower).map((node) => positions[node]);
    if (others.length === 0 && digits.length !== 1)
      add(lower, names.slice(1), digits.length > 0 ? [centroid(digits)] : towardsEnd(lower, ALONG.lower));
  };
  for (const side of SIDES) for (const kind of ['arm', 'leg'] as const) complete(side, kind);
  const girdles = findGirdles(tree);
  if (girdles && girdles.chest >= 0 && girdles.hips === girdles.chest)
    add(girdles.chest, ['hips'], [centroid(girdles.legs.map((leg) => positions[leg]))]);
  return nodes.length > json.nodes.length ? { ...json, nodes } : json;
}
