// Animators' rigs hold a body together with constraints, which glTF does not carry. What is exported has feet that hang
// from the root or, from Rigify, a separate chain of deforming bones for each limb.
import { vec3 } from 'gl-matrix';
import { FINGERS, SIDES } from '../../body/joints.js';
import { fingerBones } from '../../recognise/humanoid/fingers.js';
import { limbBones, namedLimb } from '../../recognise/humanoid/limb.js';
import type { Part } from '../../body/vocabulary.js';
import type { Tree } from '../../recognise/humanoid/tree.js';
import { best, least } from '../../math/lists.js';
import { directionBetween, newVec3 } from '../../math/vectors.js';
import type { HumanBone, HumanBones } from '../../rig/human-bones.js';

/** A loose foot or hand has fewer bones than this, and a rig far fewer such pieces. */
const [MOST_PIECE_BONES, MOST_PIECES] = [6, 64];
/** A piece lies at a bone's end if it is within this share of the length of the bone before. */
const TOUCHING = 0.25;

/** The parts that a part may hang from, the likeliest first. */
const HOLDERS: Readonly<Partial<Record<Part, readonly Part[]>>> = {
  arm: ['collar', 'shoulder'],
  forearm: ['arm'],
  hand: ['forearm'],
  shin: ['thigh'],
  foot: ['shin'],
  toe: ['foot'],
  ...Object.fromEntries(['palm', ...FINGERS].map((part) => [part, ['hand']])),
};

/** Rigify's deforming bones of the limbs, which lie among controls of the same shape. None for any other rig. */
export function rigifyBones(names: readonly string[]): HumanBones {
  const bones: HumanBones = {};
  const declare = (bone: HumanBone, name: string): void => {
    if (names.includes(name)) bones[bone] = names.indexOf(name);
  };
  for (const side of SIDES) {
    const suffix = side[0].toUpperCase();
    const limbs = [...limbBones(side, 'arm'), ...limbBones(side, 'leg'), `${side}Toes` as const];
    ['upper_arm', 'forearm', 'hand', 'thigh', 'shin', 'foot', 'toe'].forEach((name, at) =>
      declare(limbs[at], `DEF-${name}.${suffix}`),
    );
    ['thumb', 'f_index', 'f_middle', 'f_ring', 'f_pinky'].forEach((name, finger) =>
      fingerBones(side, FINGERS[finger]).forEach((bone, at) => declare(bone, `DEF-${name}.0${at + 1}.${suffix}`)),
    );
  }
  return bones;
}

/** The nearest of `among` that is named as what a node hangs from. */
function holderOf(tree: Tree, node: number, among: readonly number[]): number | undefined {
  const { part, side } = tree.hints[node];
  const holders = (part && HOLDERS[part]) ?? [];
  const fits = among.filter((other) => tree.hints[other].side === side && !tree.isBelow(other, node));
  const named = holders.flatMap((holder) => fits.filter((other) => tree.hints[other].part === holder));
  return best(named, (other) => -tree.distance(other, node));
}

/** Hands and feet that are not below the limb whose other two segments are there. Such a one may be only a control. */
function looseEnds(tree: Tree, bones: readonly number[], isBody: readonly boolean[]): [number, number][] {
  const joints = bones.filter((node) => tree.hints[node].side && !tree.hints[node].helper);
  const holders = joints.filter((node) => isBody[node]);
  return joints.flatMap((node): [number, number][] => {
    const { part } = tree.hints[node];
    const isEnd = (other: number): boolean => joints.includes(other) && tree.hints[other].part === part;
    if ((part !== 'foot' && part !== 'hand') || isEnd(tree.rig.parents[node])) return [];
    const lower = holderOf(tree, node, holders);
    const upper = lower === undefined ? undefined : holderOf(tree, lower, tree.path(-1, lower));
    if (lower === undefined || upper === undefined || tree.below(upper).some(isEnd)) return [];
    const isAtEnd = Math.abs(Math.log(tree.distance(node, lower) / tree.distance(lower, upper))) < 1;
    return isAtEnd ? [[node, lower]] : [];
  });
}

/** Small pieces of flesh that hang from controls alone, whatever their names, each with the bone at whose end it lies. */
function loosePieces(tree: Tree, flesh: ReadonlySet<number>): [number, number][] {
  const { parents } = tree.rig;
  const fleshBelow = (node: number): number => tree.below(node).filter((other) => flesh.has(other)).length;
  const tops = [...flesh].filter((node) => !tree.path(-1, parents[node]).some((above) => flesh.has(above)));
  const pieces = tops.filter((node) => fleshBelow(node) < MOST_PIECE_BONES && tree.hints[node].part !== 'hips');
  const lasts = [...flesh].filter(
    (node) => flesh.has(parents[node]) && !tree.children[node].some((child) => flesh.has(child)),
  );
  return pieces.slice(0, MOST_PIECES).flatMap((piece): [number, number][] => {
    const gap = (last: number): number => least([last, ...tree.children[last]].map((end) => tree.distance(end, piece)));
    const holder = best(lasts, (last) => (tree.isBelow(last, piece) ? NaN : -gap(last)));
    return holder !== undefined && gap(holder) < TOUCHING * tree.distance(holder, parents[holder])
      ? [[piece, holder]]
      : [];
  });
}

/** The fingers of an arm that was given a hand bone. */
function fingersOfAddedHands({ rig, hints, children }: Tree, added: readonly number[]): [number, number][] {
  return added
    .filter((node) => hints[node].part === 'hand')
    .flatMap((hand) =>
      children[rig.parents[hand]]
        .filter((node) => node !== hand && !hints[node].twist)
        .map((node): [number, number] => [node, hand]),
    );
}

/** The first bones of Rigify's deforming chains, but for the trunk's. */
function looseChains(tree: Tree, deforming: readonly number[]): [number, number][] {
  const { rig, rest } = tree;
  const trunk = deforming.filter((node) => /^DEF-(hips|spine|chest|neck|head)[.\d]*$/.test(rig.names[node]));
  const [hips, head] = [trunk[0], trunk[trunk.length - 1]];
  if (trunk.length < 2 || !tree.isBelow(head, hips)) return [];
  const up = directionBetween(newVec3(), rest.positions[hips], rest.positions[head]);
  const height = (node: number): number => vec3.dot(rest.positions[node], up);
  const onTrunk = (node: number): number => {
    if (/^DEF-(thigh|pelvis)/.test(rig.names[node])) return hips;
    // The jaw and chin lie below the head's own joint, but above the neck's.
    const isOnFace = !/^DEF-(shoulder|upper_arm)/.test(rig.names[node]) && height(node) > height(trunk.at(-2) ?? head);
    return isOnFace ? head : (trunk.findLast((bone) => height(bone) <= height(node)) ?? hips);
  };
  const isFirst = (node: number): boolean => !tree.path(-1, rig.parents[node]).some((step) => deforming.includes(step));
  return deforming
    .filter((node) => node !== hips && isFirst(node))
    .map((node) => [node, holderOf(tree, node, deforming) ?? onTrunk(node)]);
}

/** For each part of a body that does not hang where it belongs, the node that it should hang from. */
export function findLooseLimbs(
  tree: Tree,
  nodes: Readonly<Record<'bones' | 'flesh' | 'added', readonly number[]>>,
  isBody: readonly boolean[],
): Map<number, number> {
  const { names, parents } = tree.rig;
  const chains = looseChains(
    tree,
    [...names.keys()].filter((node) => names[node].startsWith('DEF-')),
  );
  const others = (): [number, number][] => [
    ...loosePieces(tree, new Set(nodes.flesh)),
    ...looseEnds(tree, nodes.bones, isBody),
    ...fingersOfAddedHands(tree, nodes.added),
  ];
  return new Map((chains.length > 0 ? chains : others()).filter(([node]) => parents[node] >= 0));
}

/** The nodes that the two named arms hang from, and the two named legs. */
export function findGirdles(tree: Tree): { chest: number; hips: number; legs: number[] } | undefined {
  const [arms, legs] = (['arm', 'leg'] as const).map((kind) =>
    SIDES.flatMap((side) => namedLimb(tree, side, kind, {})?.[0] ?? []),
  );
  if (arms.length < 2 || legs.length < 2) return undefined;
  const hips = tree.fork(legs[0], legs[1]);
  return { chest: tree.fork(arms[0], arms[1]), hips, legs: legs.map((leg) => tree.path(hips, leg)[0]) };
}

/** Where the legs hang from the chest, the hips are put above it: the file's own, or the node that was added for them. */
export function findInvertedTrunk(tree: Tree, added: readonly number[]): Map<number, number> {
  const { chest = -1, hips: fork = -1, legs = [] } = findGirdles(tree) ?? {};
  const hips = fork === chest ? added.find((node) => tree.hints[node].part === 'hips') : fork;
  if (hips === undefined || chest < 0 || tree.rig.parents[chest] < 0 || !tree.isBelow(hips, chest)) return new Map();
  return new Map([[hips, tree.rig.parents[chest]], [chest, hips], ...legs.map((leg): [number, number] => [leg, hips])]);
}
