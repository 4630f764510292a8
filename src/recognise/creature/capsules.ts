// Capsules around the hands, forearms and trunk: from the file's own shapes where it has them, or else in proportion.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { least, mean, most } from '../../math/lists.js';
import { minus, plus, unit } from '../../math/new-vectors.js';
import { clamp } from '../../math/scalars.js';
import type { Capsule } from '../../ik/barriers.js';
import { axesBetween } from '../../ik/linkage.js';
import { endOf, girdleOf, type Anatomy, type Limb } from './anatomy.js';
import type { Ball } from './bulk.js';
import type { Elbow } from './elbow.js';

/** An arm's radius as a share of its length, where no shape says that it is thicker. */
const ARM_RADIUS = 0.06;
/** Left between surfaces, since a barrier gives a little. */
const CLEARANCE = 1.04;

/** The capsule along a line that holds some balls. */
function enclose(
  frame: number,
  from: ReadonlyVec3,
  to: ReadonlyVec3,
  balls: readonly Ball[],
  thinnest: number,
): Capsule {
  const direction = unit(minus(to, from));
  const along = (ball: Ball): number => vec3.dot(minus(ball.at, from), direction);
  const girth = (start: number, end: number): number =>
    most([
      thinnest,
      ...balls.map(
        (ball) => vec3.distance(ball.at, plus(from, direction, clamp(along(ball), start, end))) + ball.radius,
      ),
    ]);
  const inset = girth(-Infinity, Infinity);
  const first = least([0, ...balls.map((ball) => along(ball) - ball.radius)]);
  const last = most([vec3.distance(from, to), ...balls.map((ball) => along(ball) + ball.radius)]);
  const start = Math.min(first + inset, (first + last) / 2);
  const end = Math.max(last - inset, start);
  const point = (share: number): Capsule['from'] => ({ frame, at: plus(from, direction, share) });
  return { from: point(start), to: point(end), radius: girth(start, end) * CLEARANCE };
}

function armCapsules({ linkage, balls }: Anatomy, arm: Limb, { axis, shoulder, wrist }: Elbow): Capsule[] {
  const { origin } = linkage.axes[axis];
  const forearm = vec3.distance(origin, wrist.at);
  const thinnest = ARM_RADIUS * (vec3.distance(shoulder.at, origin) + forearm);
  const shapes = balls.filter((ball) => ball.source === 'shape' && ball.frame >= axis && arm.axes.includes(ball.frame));
  const direction = unit(minus(wrist.at, origin));
  const inHand = (ball: Ball): boolean => vec3.dot(minus(ball.at, origin), direction) > 0.8 * forearm;
  const fingertips = vec3.distance(arm.tip, wrist.at) > thinnest ? arm.tip : plus(wrist.at, direction, thinnest);
  return [
    enclose(
      axis,
      origin,
      wrist.at,
      shapes.filter((ball) => !inHand(ball)),
      thinnest,
    ),
    enclose(endOf(arm), wrist.at, fingertips, shapes.filter(inHand), thinnest),
  ];
}

/** Upright capsules from the hips to the shoulders, two abreast if the trunk is broad, leaving the arms room to hang. */
function trunkCapsules(anatomy: Anatomy, arms: readonly Limb[], armRadius: number): Capsule[] {
  const { linkage, balls, hips, base } = anatomy;
  const { frame: chest, at: top } = girdleOf(anatomy, arms);
  const breadth = mean(arms.map((arm) => Math.abs((arm.elbow?.shoulder.at ?? arm.root)[1] - top[1])));
  const bottom = base === 'free' ? hips.at[2] : top[2] - 0.7 * arms[0].length;
  if (breadth < 2 * armRadius || top[2] - bottom < breadth) return [];

  const frames = new Set([...axesBetween(linkage, chest), ...axesBetween(linkage, hips.frame)]);
  const section = (frame: number, high: number, low: number): Capsule[] => {
    const shapes = balls.filter(
      ({ source, frame: own, at }) =>
        source === 'shape' && frames.has(own) && at[2] > low - breadth && at[2] < high + breadth,
    );
    const widest = most([0.55 * breadth, ...shapes.map((ball) => Math.abs(ball.at[1] - top[1]) + ball.radius)]);
    const room = Math.max(0.4 * breadth, breadth - armRadius);
    const width = Math.min(widest, room);
    const spine = frame === chest || base !== 'free' ? top[0] : hips.at[0];
    const front = most([spine + 0.5 * breadth, ...shapes.map((ball) => ball.at[0] + ball.radius)]);
    const back = least([spine - 0.5 * breadth, ...shapes.map((ball) => ball.at[0] - ball.radius)]);
    const isBroad = width > 0.65 * (front - back);
    const inner = isBroad ? (front - back) / 2 : width;
    // Halfway out to the corners of a box, where the arms leave room.
    const radius = inner + (shapes.length > 0 ? Math.min(0.2 * inner, room - width) : 0);
    const x = Math.min(Math.max(front - inner, (front + back) / 2), spine + breadth - radius);
    return (isBroad ? [inner - width, width - inner] : [0]).map((y) => ({
      from: { frame, at: [x, top[1] + y, Math.min(high, top[2] - radius / 2)] },
      to: { frame, at: [x, top[1] + y, low] },
      radius,
    }));
  };
  if (chest === hips.frame || base !== 'free') return section(chest, top[2], bottom);
  const waist = (top[2] + 2 * bottom) / 3;
  return [...section(chest, top[2], waist), ...section(hips.frame, waist, bottom)];
}

/** A hand may lie flat against the trunk, but meets another hand any way round. */
function widenHand([forearm, hand]: readonly Capsule[]): Capsule[] {
  const length = vec3.distance(forearm.from.at, forearm.to.at);
  return [forearm, { ...hand, radius: Math.max(hand.radius, Math.min(1.5 * forearm.radius, 0.2 * length)) }];
}

function pairsOf(first: readonly Capsule[], second: readonly Capsule[]): [Capsule, Capsule][] {
  return first.flatMap((a) => second.map((b): [Capsule, Capsule] => [a, b]));
}

/** Each forearm and hand with the trunk, and with those of every other arm. */
export function findCapsulePairs(anatomy: Anatomy): [Capsule, Capsule][] {
  const arms = anatomy.limbs.filter((limb) => !limb.isLeg && limb.side !== 0 && limb.elbow);
  if (arms.length < 2) return [];
  const capsules = arms.map((arm) => (arm.elbow ? armCapsules(anatomy, arm, arm.elbow) : []));
  const trunk = trunkCapsules(anatomy, arms, mean(capsules.map(([forearm]) => forearm.radius)));
  return capsules.flatMap((own, index) => {
    const others = capsules.slice(index + 1).flatMap(widenHand);
    return [...pairsOf(own, trunk), ...pairsOf(widenHand(own), others)];
  });
}
