import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { least, most, sum } from '../../math/lists.js';
import { centroid, minus, plus } from '../../math/new-vectors.js';
import { newVec3, rejectAxis } from '../../math/vectors.js';
import { BASE, type Axis, type Linkage } from '../../ik/linkage.js';
import { farEnd, type Ball } from './bulk.js';
import { AXES_PER_BONE } from './skeleton.js';

/** Beside others, a subtree shorter than this share of the character's size is a finger, an ear or the like. */
const DIGIT = 0.25;
/** It takes five axes to place a hand or a foot and aim it. A chain with fewer is a neck, a tail or a plain leg. */
export const FULL_LIMB_AXES = 5;
/** A wheel's axle has at most this sine to the floor. Its body's offset and its height are shares of the size. */
const WHEEL = { tilt: 0.3, offCentre: 0.03, height: 0.45 };
/** The least cosine between the axle of two wheels and the line that joins them. */
const ON_ONE_AXLE = 0.9;
/** Heights within this share of the character's size are level. */
export const LEVEL = 0.05;
/** A hand's greatest and usual length, as shares of its limb's span; and the least that is judged, as one of the size. */
const HAND = { longest: 0.6, usual: 0.18, leastJudged: 0.15 };
/** The last bone of a limb of over two bones is a paw or a hand: this share of the bone before it. */
const PAW = 0.5;

/** A run of axes with no fork in it. */
export interface Branch {
  readonly axes: readonly number[];
  /** The frame that it hangs from. */
  readonly parent: number;
  /** Whether it ends in a fork that carries other branches. */
  readonly isInner: boolean;
  /** The origin of its first axis and its far end, at home, and the length of the path between them. */
  readonly root: ReadonlyVec3;
  readonly tip: ReadonlyVec3;
  readonly length: number;
}

/** A character cut into branches, with its digits and wheels set aside. */
export interface Tree {
  readonly linkage: Linkage;
  readonly branches: readonly Branch[];
  readonly wheels: readonly number[];
  /** Those of the digits and wheels are moved to the frames that carry them. */
  readonly balls: readonly Ball[];
}

function findWheels(axes: readonly Axis[], children: number[][], balls: Ball[][], size: number): number[] {
  const floor = least(balls.flat().map((ball) => ball.at[2]));
  const isWheel = (index: number): boolean => {
    const { slides, lower, upper, direction, origin } = axes[index];
    if (index <= BASE || slides || upper - lower < 4 * Math.PI || children[index].length > 0) return false;
    const lever = rejectAxis(newVec3(), minus(centroid(balls[index].map((ball) => ball.at)), origin), direction);
    return (
      Math.abs(direction[2]) < WHEEL.tilt &&
      vec3.length(lever) < WHEEL.offCentre * size &&
      origin[2] - floor < WHEEL.height * size
    );
  };
  const wheels = [...axes.keys()].filter(isWheel);
  // The last joints of two arms can look the same, but they lie along the line from the body, not across it.
  const areAbreast = (a: number, b: number): boolean => {
    const between = minus(axes[a].origin, axes[b].origin);
    return Math.abs(vec3.dot(between, axes[a].direction)) > ON_ONE_AXLE * vec3.length(between);
  };
  return wheels.length > 2 || (wheels.length === 2 && areAbreast(wheels[0], wheels[1])) ? wheels : [];
}

/** Cuts the tree of axes at its forks, depth first. */
export function cutIntoBranches(axes: readonly Axis[], allBalls: readonly Ball[]): Tree {
  const children = axes.map((): number[] => []);
  axes.forEach(({ parent }, axis) => axis > BASE && children[parent].push(axis));
  const own = axes.map((): Ball[] => []);
  for (const ball of allBalls) own[ball.frame].push(ball);

  const extents = axes.map(() => 0);
  const extentVia = (axis: number): number =>
    vec3.distance(axes[axis].origin, axes[axes[axis].parent].origin) + extents[axis];
  for (let axis = axes.length - 1; axis > BASE; axis--) {
    const { origin, slides, lower, upper } = axes[axis];
    const body = children[axis].length > 0 ? 0 : vec3.distance(farEnd(own[axis], origin), origin);
    extents[axis] = most([body, ...children[axis].map(extentVia)]) + (slides ? Math.min(upper - lower, 1) / 2 : 0);
  }
  const size = Math.max(0, most(children[BASE].map((axis) => extents[axis]))) || 1;
  const wheels = findWheels(axes, children, own, size);

  const isRunningGear = (axis: number): boolean =>
    wheels.includes(axis) ||
    (children[axis].length > 0 && extents[axis] < DIGIT * size && children[axis].every(isRunningGear));
  const isDriven = (axis: number): boolean => axes[axis].leader === axis || children[axis].some(isDriven);
  const isLong = (axis: number): boolean => extents[axis] >= DIGIT * size;
  /** Those of a frame's children that carry on a branch or start one. */
  const limbsOf = (frame: number): number[] => {
    const all = children[frame].filter((axis) => !isRunningGear(axis));
    const long = all.filter(isLong);
    if (frame !== BASE && all.length < 2) return all;
    if (frame === BASE || long.length > 1) return all.filter(isDriven);
    // Beside one long limb, only a head counts: something above it, at the top of a short trunk.
    const isHead = (axis: number): boolean =>
      long.length === 1 &&
      axes[axes[frame].parent].parent <= BASE &&
      axes[axis].origin[2] > Math.max(axes[long[0]].origin[2] + LEVEL * size, axes[frame].origin[2] - LEVEL * size);
    return all.filter((axis) => (isLong(axis) || isHead(axis)) && isDriven(axis));
  };
  const subtree = (axis: number): number[] => [axis, ...children[axis].flatMap(subtree)];

  const tipOf = (run: readonly number[]): ReadonlyVec3 => {
    const last = run[run.length - 1];
    const { origin, joint } = axes[last];
    const carried = subtree(last);
    const joints = carried.map((frame): Ball => ({ frame, at: axes[frame].origin, source: 'link' }));
    const rolling = joints.filter((ball) => wheels.includes(ball.frame));
    const end = farEnd(rolling.length > 0 ? rolling : [...joints, ...carried.flatMap((frame) => own[frame])], origin);
    const extent = vec3.distance(end, origin);
    // A full limb ends in a hand or a foot, so an end far away is a careless centre of mass.
    const span = most(run.map((axis) => vec3.distance(axes[axis].origin, origin)));
    // Two ball joints make as many axes, and end in a whole forearm.
    const hasMiddle = run.some((axis) =>
      [run[0], last].every((other) => vec3.distance(axes[axis].origin, axes[other].origin) > 1e-6),
    );
    const isJudged =
      joint >= 0 && run.length >= FULL_LIMB_AXES && hasMiddle && HAND.longest * span > HAND.leastJudged * size;
    if (isJudged && extent > HAND.longest * span) return plus(origin, minus(end, origin), (HAND.usual * span) / extent);
    if (joint >= 0 || extent > 0) return end;
    // A last bone has no end of its own, so it carries on from the one before.
    const before = axes[Math.max(BASE, axes[last - 2].parent)].origin;
    return plus(origin, minus(origin, before), run.length > 2 * AXES_PER_BONE ? PAW : 1);
  };

  const branches: Branch[] = [];
  for (const waiting = limbsOf(BASE); waiting.length > 0;) {
    const run = waiting.splice(0, 1);
    let next = limbsOf(run[0]);
    for (; next.length === 1; next = limbsOf(next[0])) run.push(next[0]);
    const tip = next.length > 0 ? centroid(next.map((axis) => axes[axis].origin)) : tipOf(run);
    const points = [...run.map((axis) => axes[axis].origin), tip];
    const length = sum(points.slice(1).map((point, index) => vec3.distance(point, points[index])));
    branches.push({ axes: run, parent: axes[run[0]].parent, isInner: next.length > 0, root: points[0], tip, length });
    waiting.unshift(...next);
  }

  const kept = new Set([BASE, ...branches.flatMap((branch) => branch.axes)]);
  const carrier = (frame: number): number => (kept.has(frame) ? frame : carrier(axes[frame].parent));
  const balls = allBalls.map((ball) => ({ ...ball, frame: carrier(ball.frame) }));
  return { linkage: { axes, size }, branches, wheels, balls };
}
