// A robot's fingers and jaws, from its tree of joints. Places are in the world of its Rig, with the root at the origin.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { readName } from '../../body/vocabulary.js';
import { BASE, type Axis } from '../../ik/linkage.js';
import { most } from '../../math/lists.js';
import { minus, plus } from '../../math/new-vectors.js';
import { IDENTITY, unrotate } from '../../math/rotations.js';
import { angleBetween, newVec3 } from '../../math/vectors.js';
import { ballsOf, farEnd } from '../../recognise/creature/bulk.js';
import { buildSkeleton } from '../../recognise/creature/skeleton.js';
import type { Character } from '../../rig/character.js';
import type { WorldPose } from '../../rig/kinematics.js';

/** A run of joints from a palm to a tip. Digits may share their first joints. */
export interface Digit {
  readonly axes: readonly Axis[];
  /** The last joint's node, and the tip in its frame. */
  readonly node: number;
  readonly tip: ReadonlyVec3;
}

export function tipOf(out: vec3, world: WorldPose, { node, tip }: Pick<Digit, 'node' | 'tip'>): vec3 {
  return vec3.add(out, vec3.transformQuat(out, tip, world.rotations[node]), world.positions[node]);
}

/** A last link that shows nothing of its length is taken as this share of the one before. */
const LAST_LINK = 0.8;
/** Metres: a link that reaches less far than this shows nothing, and a digit that is longer than this is a limb. */
const [NO_LENGTH, LONGEST_DIGIT] = [0.005, 0.3];
/** A hand may come with a wrist of this many joints. With more it is an arm. */
const WRIST_JOINTS = 3;
/** Fingers lie side by side: within this angle, in radians, and with their roots within this many metres. */
const [PARALLEL, PALM_WIDTH] = [0.35, 0.12];
const HAND_WORDS = /hand(?!le)|gripper|claw|finger|thumb|palm/i;
const BODY_PARTS = new Set(['foot', 'toe', 'shin', 'thigh', 'hips', 'neck', 'shoulder']);

export class JointTree {
  private readonly axes: readonly Axis[];
  private readonly children: readonly number[][];
  private readonly digitAt: (leaf: number, from: number) => Digit;

  constructor(private readonly character: Character) {
    const skeleton = buildSkeleton(character, IDENTITY);
    const { axes, home } = skeleton;
    const balls = ballsOf(character, skeleton);
    const children = axes.map((): number[] => []);
    axes.forEach(({ parent }, axis) => axis > BASE && children[parent].push(axis));
    [this.axes, this.children] = [axes, children];
    this.digitAt = (leaf, from) => {
      const run: Axis[] = [];
      for (let axis = leaf; axis !== from; axis = axes[axis].parent) run.unshift(axes[axis]);
      const { origin, node, parent } = axes[leaf];
      const end = farEnd(
        balls.filter(({ frame }) => frame === leaf),
        origin,
      );
      const tip =
        vec3.distance(end, origin) > NO_LENGTH ? end : plus(origin, minus(origin, axes[parent].origin), LAST_LINK);
      return { axes: run, node, tip: unrotate(newVec3(), minus(tip, home.positions[node]), home.rotations[node]) };
    };
  }

  /** The digits that a joint carries. */
  digitsBelow(joint: number): Digit[] {
    return this.digitsOn(this.axes.findIndex((axis) => axis.joint === joint));
  }

  /** The digits of each hand in a file that is only a hand, a pair of them or a gripper; otherwise none. */
  loneHands(world: WorldPose): Digit[][] {
    const pair = this.children[BASE].length === 2 ? this.children[BASE].map((top) => this.handOn(top, world)) : [];
    const hands = pair.length > 0 && pair.every(({ length }) => length > 2) ? pair : [this.handOn(BASE, world)];
    return hands.filter(({ length }) => length > 0);
  }

  /** By its names or by its shape. */
  private handOn(top: number, world: WorldPose): Digit[] {
    const { name, rig } = this.character;
    let palm = top;
    for (let joints = 0; this.children[palm].length === 1 && joints < WRIST_JOINTS; joints++)
      [palm] = this.children[palm];
    const digits = this.children[palm].length > 1 ? this.digitsOn(palm) : [];
    const roots = digits.map(({ axes }) => world.positions[axes[0].node]);
    const ways = digits.map((digit, at) => minus(tipOf(newVec3(), world, digit), roots[at]));
    if (
      most(ways.map(vec3.length)) > LONGEST_DIGIT ||
      rig.names.some((link) => BODY_PARTS.has(readName(link).part ?? ''))
    )
      return [];
    // All of a small animal's legs are parallel, but a thumb stands apart.
    const besides = ways.map((way, one) =>
      ways.filter(
        (other, at) => angleBetween(way, other) < PARALLEL && vec3.distance(roots[one], roots[at]) < PALM_WIDTH,
      ),
    );
    const hasThumb =
      (digits.length === 4 || digits.length === 5) && most(besides.map(({ length }) => length)) === digits.length - 1;
    return hasThumb || [name, ...rig.names].some((word) => HAND_WORDS.test(word)) ? digits : [];
  }

  private digitsOn(palm: number): Digit[] {
    const leaves = (axis: number): number[] =>
      this.children[axis].length > 0 ? this.children[axis].flatMap(leaves) : [axis];
    return this.children[palm].flatMap(leaves).map((leaf) => this.digitAt(leaf, palm));
  }
}
