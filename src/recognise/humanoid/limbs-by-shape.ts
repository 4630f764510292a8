import { vec3 } from 'gl-matrix';
import { cross, minus } from '../../math/new-vectors.js';
import { FINGERS } from '../../body/joints.js';
import { best } from '../../math/lists.js';
import { directionBetween, FORWARD, newVec3 } from '../../math/vectors.js';
import {
  fitLimb,
  LIMB_DEPTH,
  limbLength,
  type Limb,
  type LimbFit,
  type LimbKind,
  type LimbPair,
  type Limbs,
} from './limb.js';
import { acrossOf, isStanding, leftOf, trunkOf, type Positions } from './stance.js';
import type { Tree } from './tree.js';

interface Candidate {
  readonly fork: number;
  readonly pair: LimbPair;
  readonly length: number;
  readonly score: number;
}

/** The width between a pair's first joints over the length of one limb, in an adult. */
const SPAN: Readonly<Record<LimbKind, number>> = { arm: 0.6, leg: 0.22 };
/** Hair and skirts fork into dozens of chains. Only this many of the longest are tried, at a fork and overall. */
const MOST_BRANCHES = 8;
const MOST_FORKS = 32;

/** How far the tree goes on from each node's parent, through that node. Tips, which can be anywhere, are left out. */
function reachesOf(tree: Tree): Float64Array {
  const { parents } = tree.rig;
  const reaches = new Float64Array(parents.length);
  for (let node = parents.length - 1; node >= 0; node--) {
    if (parents[node] < 0 || tree.children[node].length === 0) continue;
    reaches[node] += tree.distance(node, parents[node]);
    reaches[parents[node]] = Math.max(reaches[parents[node]], reaches[node]);
  }
  return reaches;
}

function fitPair(tree: Tree, fork: number, branches: readonly number[], kind: LimbKind): Candidate | undefined {
  const { positions } = tree.rest;
  const [first, second] = branches.map((branch) => positions[tree.children[branch][0]]);
  const across = directionBetween(newVec3(), first, second);
  const width = (limb: Limb): number => {
    const span = 2 * Math.abs(vec3.dot(minus(positions[limb[0]], positions[fork]), across));
    return -0.6 * Math.abs(Math.log(Math.max(span / limbLength(tree, limb), 0.05) / SPAN[kind]));
  };
  const [a, b] = branches.map((branch) => {
    const ends = tree.below(branch, LIMB_DEPTH).slice(0, 100);
    const fits = ends.flatMap((end): LimbFit | [] => fitLimb(tree, tree.path(fork, end), kind, width) ?? []);
    return best(fits, ({ score }) => score);
  });
  if (!a || !b) return undefined;
  const [length, other] = [limbLength(tree, a.limb), limbLength(tree, b.limb)];
  const unlike = Math.abs(Math.log(length / other));
  return unlike < 0.2 ? { fork, pair: [a.limb, b.limb], length, score: a.score + b.score - 5 * unlike } : undefined;
}

/** Pairs of branches of like length that leave one node. */
function twinBranches(tree: Tree): { fork: number; branches: number[] }[] {
  const reaches = reachesOf(tree);
  const twins = tree.children.flatMap((children, fork) => {
    const long = children.filter((child) => tree.children[child].length > 0).sort((a, b) => reaches[b] - reaches[a]);
    return long.slice(0, MOST_BRANCHES).flatMap((a, index, branches) => {
      const alike = branches.slice(index + 1).filter((b) => reaches[b] > 0.5 * reaches[a]);
      return alike.map((b) => ({ fork, branches: [a, b] }));
    });
  });
  return twins.sort((a, b) => reaches[b.branches[1]] - reaches[a.branches[1]]).slice(0, MOST_FORKS);
}

/** Whether two pairs can be the arms and legs of one body, whose tree starts near its hips. */
function makeBody(tree: Tree, arms: Candidate, legs: Candidate): boolean {
  const hips = tree.fork(arms.fork, legs.fork);
  const limbs = [...arms.pair, ...legs.pair];
  // Two pairs of fingers, on two hands, have the shape of a body too.
  const isFinger = (node: number): boolean => FINGERS.some((finger) => tree.hints[node].part === finger);
  if (hips < 0 || hips === arms.fork || limbs.every(([, lower]) => isFinger(lower))) return false;
  if (limbs.some(([a], i) => limbs.some(([b], j) => i !== j && tree.fork(a, b) === a))) return false;
  const [shoulder, hip] = [arms.pair[0][0], legs.pair[0][0]];
  const [trunk, arm] = [tree.distance(shoulder, hip) / legs.length, arms.length / legs.length];
  return tree.distance(hips, legs.fork) < tree.distance(hips, arms.fork) && trunk > 0.25 && arm > 0.3 && arm < 2;
}

/** How far the toes and the bend of the knees lie along `forward`, as a share of the leg's length. */
function forwardEvidence(tree: Tree, positions: Positions, legs: LimbPair, forward: vec3): number {
  const ahead = (node: number): number => vec3.dot(positions[node], forward);
  const clues = legs.map((leg) => {
    const [hip, knee, ankle] = leg;
    const length = limbLength(tree, leg);
    const foot = tree.below(ankle).filter((node) => tree.distance(node, ankle) < 0.5 * length);
    const toe = best(foot, (node) => tree.distance(node, ankle)) ?? ankle;
    return (ahead(toe) - ahead(ankle) + ahead(knee) - (ahead(hip) + ahead(ankle)) / 2) / length;
  });
  return (clues[0] + clues[1]) / 2;
}

/** Puts the left limbs first: by name, or by which way the feet point in `poses`, or by the file's own forward. */
export function sortSides(tree: Tree, arms: LimbPair, legs: LimbPair, poses: readonly Positions[]): Limbs {
  const namedSide = ([a]: LimbPair): string | undefined => a.map((node) => tree.hints[node].side).find(Boolean);
  const ordered = (pair: LimbPair, asIs: boolean): LimbPair => (asIs ? pair : [pair[1], pair[0]]);
  const mostly = (evidence: (positions: Positions) => number): boolean =>
    poses.reduce((sum, positions) => sum + evidence(positions), 0) >= 0;
  const faces = mostly((positions) => {
    const forward = cross(acrossOf(positions, legs), trunkOf(positions, { arm: arms, leg: legs }));
    return forwardEvidence(tree, positions, legs, vec3.normalize(forward, forward)) + 0.02 * vec3.dot(forward, FORWARD);
  });
  const leg = ordered(legs, namedSide(legs) ? namedSide(legs) === 'left' : faces);
  const sameWay = mostly((positions) => vec3.dot(acrossOf(positions, arms), acrossOf(positions, leg)));
  return { leg, arm: ordered(arms, namedSide(arms) ? namedSide(arms) === 'left' : sameWay) };
}

/** The limbs with their sides exchanged if, as they are named, the feet would clearly point backwards. */
export function correctSides(tree: Tree, limbs: Limbs): Limbs {
  const { positions } = tree.rest;
  const forward = cross(leftOf(positions, limbs), trunkOf(positions, limbs));
  if (!isStanding(positions, limbs) || forwardEvidence(tree, positions, limbs.leg, forward) > -0.08) return limbs;
  return { arm: [limbs.arm[1], limbs.arm[0]], leg: [limbs.leg[1], limbs.leg[0]] };
}

/** Finds arms and legs as two pairs of like branches at the two ends of a trunk. It needs no names. */
export function limbsByShape(tree: Tree): Limbs | undefined {
  const twins = twinBranches(tree);
  const [arms, legs] = (['arm', 'leg'] as const).map((kind) =>
    twins.flatMap(({ fork, branches }) => fitPair(tree, fork, branches, kind) ?? []),
  );
  const bodies = arms.flatMap((arm) => legs.filter((leg) => makeBody(tree, arm, leg)).map((leg) => ({ arm, leg })));
  // Long hair and antlers come in pairs too, but further up the spine than the arms.
  const isOnHead = ({ fork, length }: Candidate): boolean =>
    bodies.some(({ arm }) => tree.isBelow(fork, arm.fork) && arm.length > 0.55 * length);
  const body = best(bodies, ({ arm, leg }) => (isOnHead(arm) ? -Infinity : arm.score + leg.score));
  return body && sortSides(tree, body.arm.pair, body.leg.pair, [tree.rest.positions]);
}
