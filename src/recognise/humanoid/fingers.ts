import { vec3 } from 'gl-matrix';
import { FINGERS, type Side } from '../../body/joints.js';
import { best } from '../../math/lists.js';
import { directionBetween, newVec3 } from '../../math/vectors.js';
import type { HumanBone, HumanBones } from '../../rig/human-bones.js';
import type { Finger } from '../../body/vocabulary.js';
import type { Tree } from './tree.js';

const TITLES = { index: 'Index', middle: 'Middle', ring: 'Ring', little: 'Little' } as const;

/** A finger's three bones, from the palm. */
export function fingerBones(side: Side, finger: Finger): readonly HumanBone[] {
  if (finger === 'thumb') return [`${side}ThumbMetacarpal`, `${side}ThumbProximal`, `${side}ThumbDistal`];
  return (['Proximal', 'Intermediate', 'Distal'] as const).map((bone) => `${side}${TITLES[finger]}${bone}` as const);
}

/** The chains of at least two joints that leave a hand, each from where it parts from the others. */
function chainsOf(tree: Tree, hand: number): number[][] {
  const joints = (node: number): number[] => tree.children[node].filter((child) => !tree.isTip(child));
  const lasts = tree.below(hand, 7).filter((node) => !tree.isTip(node) && joints(node).length === 0);
  return lasts
    .map((last) => {
      const path = tree.path(hand, last);
      const own = path.slice(path.findLastIndex((node) => joints(node).length > 1) + 1);
      return own.filter((node) => tree.hints[node].part !== 'palm' && tree.hints[node].part !== 'hand');
    })
    .filter((chain) => chain.length >= 2);
}

/** Unnamed chains in the order of FINGERS: the thumb is the one that ends nearest the wrist and points most apart. */
function orderByShape(tree: Tree, hand: number, chains: readonly number[][]): number[][] {
  if (chains.length < 3 || chains.length > FINGERS.length) return [];
  const { positions } = tree.rest;
  const thumb = best(chains, (chain) => -tree.distance(hand, chain[1]) - tree.distance(hand, chain[chain.length - 1]));
  if (!thumb) return [];
  const others = chains.filter((chain) => chain !== thumb);
  const knuckle = (chain: readonly number[]): vec3 => positions[chain[1]];
  const pairs = others.flatMap((a) => others.map((b) => [knuckle(a), knuckle(b)]));
  const [from, to] = best(pairs, ([a, b]) => vec3.distance(a, b)) ?? pairs[0];
  const across = directionBetween(newVec3(), from, to);
  const along = (chain: readonly number[]): number => vec3.dot(knuckle(chain), across);
  const sign = along(thumb) < (vec3.dot(from, across) + vec3.dot(to, across)) / 2 ? 1 : -1;
  return [thumb, ...others.sort((a, b) => sign * (along(a) - along(b)))];
}

export function findFingers(tree: Tree, side: Side, hand: number): HumanBones {
  const chains = chainsOf(tree, hand);
  const named = FINGERS.map((finger) => chains.find((chain) => tree.hints[chain[0]].part === finger));
  const bones: HumanBones = {};
  (named.some(Boolean) ? named : orderByShape(tree, hand, chains)).forEach((chain, finger) => {
    if (!chain) return;
    const inPalm =
      finger > 0 && chain.length > 3 && tree.distance(hand, chain[0]) < 0.55 * tree.distance(hand, chain[1]);
    const joints = chain.slice(Number(inPalm)).slice(0, 3);
    joints.forEach((node, joint) => (bones[fingerBones(side, FINGERS[finger])[joint]] = node));
  });
  return bones;
}
