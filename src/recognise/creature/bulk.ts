import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { pointsIn } from '../../math/flat.js';
import { most } from '../../math/lists.js';
import { centroid, plus, scaled } from '../../math/new-vectors.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import type { Point } from '../../ik/linkage.js';
import type { Skeleton } from './skeleton.js';

/** A sign of where a character's body is. */
export interface Ball extends Point {
  /** A corner or end of a shape in the file, a link's origin, or a guess from where a link's mass lies. */
  readonly source: 'shape' | 'link' | 'guess';
}

/** A link reaches about this many times as far from its joint as its centre of mass lies. */
const BEYOND_CENTRE = 1.8;
/** Shares of the furthest distance: that known points must reach for guesses to be ignored, and where an end begins. */
const [TRUSTED_REACH, END_BEGINS] = [0.5, 0.9];

/** All that a robot tells of its body. Bones tell nothing but their joints. */
export function ballsOf({ rig, bones, surface, collision, masses }: Character, { home, frameOf }: Skeleton): Ball[] {
  const ball = (node: number, local: ReadonlyVec3, source: Ball['source']): Ball => {
    const at = plus(home.positions[node], vec3.transformQuat(newVec3(), local, home.rotations[node]));
    return { frame: frameOf[node], at, source };
  };
  const links = frameOf.map((_frame, node) => ball(node, newVec3(), 'link'));
  if (bones.length > 0 || rig.joints.length === 0) return rig.joints.length > 0 ? links : [];
  return [
    ...links,
    ...[...new Set([...surface, ...collision])].flatMap(({ node, hull }) =>
      pointsIn(hull).map((point) => ball(node, point, 'shape')),
    ),
    ...masses.map(({ node, centre }) => ball(node, scaled(centre, BEYOND_CENTRE), 'guess')),
  ];
}

/** The middle of the far end of some balls, seen from `origin`. Guesses count only if they reach much further. */
export function farEnd(balls: readonly Ball[], origin: ReadonlyVec3): ReadonlyVec3 {
  const distance = (ball: Ball): number => vec3.distance(ball.at, origin);
  const known = balls.filter((ball) => ball.source !== 'guess');
  const trusted = most(known.map(distance)) > TRUSTED_REACH * most(balls.map(distance)) ? known : balls;
  const furthest = most(trusted.map(distance));
  const far = trusted.filter((ball) => distance(ball) >= END_BEGINS * furthest);
  return far.length > 0 ? centroid(far.map((ball) => ball.at)) : origin;
}
