import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { most } from '../../../math/lists.js';
import { centroid, minus, plus, scaled } from '../../../math/new-vectors.js';
import { newVec3 } from '../../../math/vectors.js';
import type { Character, Geometry, Shape } from '../../../rig/character.js';
import type { Point } from '../ik/linkage.js';
import type { Skeleton } from './skeleton.js';

/** A sign of where a character's body is. */
export interface Ball extends Point {
  readonly radius: number;
  /** A corner or end of a shape in the file, a link's origin, or a guess from where a link's mass lies. */
  readonly source: 'shape' | 'link' | 'guess';
}

const SIGNS = [-1, 1];

function cornersOf(geometry: Geometry): [ReadonlyVec3, number][] {
  if (geometry.kind === 'mesh') return [];
  if (geometry.kind === 'sphere') return [[newVec3(), geometry.radius]];
  if (geometry.kind === 'box') {
    const [x, y, z] = geometry.size.map((side) => side / 2);
    return SIGNS.flatMap((i) => SIGNS.flatMap((j) => SIGNS.map((k): [vec3, number] => [[i * x, j * y, k * z], 0])));
  }
  const { radius, length } = geometry;
  if (geometry.kind === 'capsule') return SIGNS.map((end) => [newVec3(0, 0, (end * length) / 2), radius]);
  return SIGNS.flatMap((end) =>
    [0, 1, 2, 3, 4, 5, 6, 7].map((step): [vec3, number] => {
      const angle = (step * Math.PI) / 4;
      return [[radius * Math.cos(angle), radius * Math.sin(angle), (end * length) / 2], 0];
    }),
  );
}

/** All that a URDF tells of its body without its meshes. Bones tell nothing but their joints. */
export function ballsOf({ looks, rig }: Character, { home, frameOf }: Skeleton): Ball[] {
  const ball = (node: number, local: ReadonlyVec3, radius: number, source: Ball['source']): Ball => {
    const at = plus(home.positions[node], vec3.transformQuat(newVec3(), local, home.rotations[node]));
    return { frame: frameOf[node], at, radius, source };
  };
  const ofShape = ({ node, position, rotation, geometry }: Shape): Ball[] =>
    cornersOf(geometry).map(([corner, radius]) =>
      ball(node, plus(position, vec3.transformQuat(newVec3(), corner, rotation)), radius, 'shape'),
    );
  const links = frameOf.map((_frame, node) => ball(node, newVec3(), 0, 'link'));
  if (looks.kind !== 'urdf') return rig.joints.length > 0 ? links : [];
  return [
    ...links,
    ...[...looks.visuals, ...looks.collisions].filter((shape) => !shape.standIn).flatMap(ofShape),
    // A link reaches about as far beyond its centre of mass as its joint lies before it.
    ...looks.masses.map(({ node, centre }) => ball(node, scaled(centre, 1.8), 0, 'guess')),
  ];
}

/** The middle of the far end of some balls, seen from `origin`. Guesses count only if they reach much further. */
export function farEnd(balls: readonly Ball[], origin: ReadonlyVec3): ReadonlyVec3 {
  const distance = (ball: Ball): number => vec3.length(minus(ball.at, origin));
  const known = balls.filter((ball) => ball.source !== 'guess');
  const trusted = most(known.map(distance)) > 0.5 * most(balls.map(distance)) ? known : balls;
  const furthest = most(trusted.map(distance));
  const far = trusted.filter((ball) => distance(ball) >= 0.9 * furthest);
  return far.length > 0 ? centroid(far.map((ball) => ball.at)) : origin;
}
