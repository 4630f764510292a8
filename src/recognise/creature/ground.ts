// Where a character meets the floor.
import { plus } from '../../math/new-vectors.js';
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { least, most } from '../../math/lists.js';
import { clamp } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { Frames } from '../../ik/frames.js';
import type { Point } from '../../ik/linkage.js';
import { endOf, legsOf, type Anatomy, type Limb } from './anatomy.js';
import type { Ball } from './bulk.js';
import type { Elbow } from './elbow.js';

/** A biped's foot, which is flat at home. */
export interface SoleGuess {
  /** The joints between the shin and the foot. None if the leg ends in a point. */
  readonly ankleAxes: readonly number[];
  /** On the foot's frame. */
  readonly ankle: Point;
  /** The ankle, the heel and the toe, for a foot that has no shapes. */
  readonly points: readonly ReadonlyVec3[];
}

// As shares of the leg's reach.
/** Joints this near the ankle are part of it. */
const ANKLE_SPREAD = 0.1;
/** A link this far below the ankle marks the sole. Otherwise the sole lies in this range, by the foot's mass. */
const [MARKED_SOLE, THINNEST_FOOT, THICKEST_FOOT] = [0.035, 0.05, 0.14];
/** How far a foot reaches behind and ahead of its ankle. */
const [HEEL, TOE] = [0.06, 0.14];
/** Bones whose tips are this near zero, as a share of the hips' height, stand on it. */
const ON_ZERO = 0.3;
/** A wheel's radius is at least this share of the character's size. */
const SMALLEST_WHEEL = 0.03;

export function guessSole({ linkage, balls }: Anatomy, leg: Limb, { axis, ankle, reach }: Elbow): SoleGuess {
  const isNear = (other: number): boolean => vec3.distance(linkage.axes[other].origin, ankle.at) < ANKLE_SPREAD * reach;
  const ankleAxes = leg.axes.filter((other) => other > axis && isNear(other));
  const frame = ankleAxes.at(-1) ?? endOf(leg);
  const foot = balls.filter((ball) => ball.frame >= frame && leg.axes.includes(ball.frame));
  const depth = (ball: Ball): number => ankle.at[2] - ball.at[2];
  const lowest = Math.max(0, most(foot.filter((ball) => ball.source !== 'guess').map(depth)));
  const isKnown = ankleAxes.length === 0 || lowest > MARKED_SOLE * reach;
  const height = isKnown ? lowest : clamp(most(foot.map(depth)), THINNEST_FOOT * reach, THICKEST_FOOT * reach);
  const extent = ankleAxes.length > 0 ? reach : 0;
  const points = [ankle.at, ...[-HEEL, TOE].map((ahead) => plus(ankle.at, [ahead * extent, 0, -height]))];
  return { ankleAxes, ankle: { frame, at: ankle.at }, points };
}

/** The height of the floor at home, under a character at rest. */
export function findFloor(anatomy: Anatomy): number {
  const { linkage, balls, rest, wheels, hips } = anatomy;
  const frames = new Frames(linkage, rest);
  const heightOf = (point: Point): number => frames.locate(newVec3(), point)[2];
  const legs = legsOf(anatomy);
  const tips = least(legs.map((leg) => heightOf({ frame: endOf(leg), at: leg.tip })));
  // Bones end somewhere inside their paws, but their files stand them on z = 0.
  if (balls.length === 0) return Math.abs(tips) < ON_ZERO * (hips.at[2] - tips) || legs.length === 0 ? 0 : tips;
  const isLowPart = (ball: Ball): boolean => legs.length === 0 || legs.some((leg) => endOf(leg) === ball.frame);
  return least([
    tips,
    ...balls.filter((ball) => ball.source !== 'guess' && isLowPart(ball)).map(heightOf),
    ...(legs.length === 0 ? wheels : []).map((wheel) => linkage.axes[wheel].origin[2] - SMALLEST_WHEEL * linkage.size),
  ]);
}
