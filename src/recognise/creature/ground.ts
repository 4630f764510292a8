// Where a character meets the floor.
import { vec3 } from 'gl-matrix';
import { least, most } from '../../math/lists.js';
import { clamp } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { Frames } from '../../ik/frames.js';
import type { Point } from '../../ik/linkage.js';
import { endOf, legsOf, type Anatomy, type Limb } from './anatomy.js';
import type { Ball } from './bulk.js';
import type { Elbow } from './elbow.js';

/** The underside of a leg's foot, which is flat at home. */
export interface Sole {
  /** The joints between the shin and the foot; the last is the foot's frame. None if the leg ends in a point. */
  readonly ankleAxes: readonly number[];
  readonly heel: Point;
  readonly toe: Point;
  /** Of the ankle, above the sole. */
  readonly height: number;
}

export function findSole({ linkage, balls }: Anatomy, leg: Limb, { axis, ankle, reach }: Elbow): Sole {
  const isNear = (other: number): boolean => vec3.distance(linkage.axes[other].origin, ankle.at) < 0.1 * reach;
  const ankleAxes = leg.axes.filter((other) => other > axis && isNear(other));
  const frame = ankleAxes.at(-1) ?? endOf(leg);
  const foot = balls.filter((ball) => ball.frame >= frame && leg.axes.includes(ball.frame));
  const depth = (ball: Ball): number => ankle.at[2] - ball.at[2] + ball.radius;
  const lowest = Math.max(0, most(foot.filter((ball) => ball.source !== 'guess').map(depth)));
  const isKnown =
    ankleAxes.length === 0 || foot.some((ball) => ball.source === 'shape' && depth(ball) > 0) || lowest > 0.035 * reach;
  const height = isKnown ? lowest : clamp(most(foot.map(depth)), 0.05 * reach, 0.14 * reach);
  const ahead = foot.filter((ball) => depth(ball) > 0.7 * height).map((ball) => ball.at[0] - ankle.at[0]);
  const extent = ankleAxes.length > 0 ? reach : 0;
  const corner = (x: number): Point => ({ frame, at: [ankle.at[0] + x, ankle.at[1], ankle.at[2] - height] });
  const [back, front] = [Math.min(least(ahead), -0.06 * extent), Math.max(most(ahead), 0.14 * extent)];
  return { ankleAxes, heel: corner(back), toe: corner(front), height };
}

/** The height of the floor at home, under a character at rest. */
export function findFloor(anatomy: Anatomy): number {
  const { linkage, balls, rest, wheels, hips } = anatomy;
  const frames = new Frames(linkage, rest);
  const heightOf = (point: Point): number => frames.locate(newVec3(), point)[2];
  const legs = legsOf(anatomy);
  const tips = least(legs.map((leg) => heightOf({ frame: endOf(leg), at: leg.tip })));
  // Bones end somewhere inside their paws, but their files stand them on z = 0.
  if (balls.length === 0) return Math.abs(tips) < 0.3 * (hips.at[2] - tips) || legs.length === 0 ? 0 : tips;
  const isLowPart = (ball: Ball): boolean => legs.length === 0 || legs.some((leg) => endOf(leg) === ball.frame);
  return least([
    tips,
    ...balls.filter((ball) => ball.source !== 'guess' && isLowPart(ball)).map((ball) => heightOf(ball) - ball.radius),
    ...(legs.length === 2 ? legs : []).flatMap((leg) =>
      leg.elbow ? heightOf(findSole(anatomy, leg, leg.elbow).heel) : [],
    ),
    ...(legs.length === 0 ? wheels : []).map((wheel) => linkage.axes[wheel].origin[2] - 0.03 * linkage.size),
  ]);
}
