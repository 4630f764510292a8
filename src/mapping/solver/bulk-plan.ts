// The Solids and soles of a character that the solver drives. Points are in the world, at home.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { Frames } from '../../ik/frames.js';
import { axesBetween, BASE, commonAncestor, type Point } from '../../ik/linkage.js';
import { pointsIn } from '../../math/flat.js';
import { HULL_DIRECTIONS, hullOf } from '../../math/hull.js';
import { least, mean } from '../../math/lists.js';
import { centroid, minus, plus } from '../../math/new-vectors.js';
import { newVec3 } from '../../math/vectors.js';
import { endOf, girdleOf, legsOf, type Anatomy, type Limb } from '../../recognise/creature/anatomy.js';
import { findFloor, guessSole } from '../../recognise/creature/ground.js';
import { buildSkeleton } from '../../recognise/creature/skeleton.js';
import type { Character } from '../../rig/character.js';
import type { Complain } from '../complain.js';
import type { SoleShape } from '../feet/sole.js';
import { inWorld, planSolids, type Cloud, type SolidsPlan } from '../solids/plan.js';
import type { BodySection } from '../solids/schema.js';
import type { Role, Solid } from '../solids/solid.js';

export interface LegSole {
  /** The ankle, or the tip of a leg that has a gait, on the foot's frame. The shape is measured from it. */
  readonly origin: Point;
  readonly shape: SoleShape;
  /** The joints between the shin and the foot. */
  readonly ankleAxes: readonly number[];
  /** Of its lowest point at rest. Infinite for a limb that is no leg. */
  readonly restHeight: number;
}

export interface BulkPlan extends SolidsPlan {
  /** For each Solid, its node's joint. */
  readonly joints: readonly Point[];
  /** By limb. */
  readonly soles: readonly LegSole[];
}

/** Where meshes are missing: an arm's radius as a share of its length, and a trunk's as one of the shoulders' breadth. */
const [ARM_RADIUS, TRUNK_RADIUS] = [0.06, 0.55];
/** Links that are this many joints apart or fewer are built to move against each other. */
const NEIGHBOURS = 2;
/** A link's samples fill in between its outermost points, so that it can be cut into pieces. This many are ample. */
const MOST_SAMPLES = 300;

const capsule = (ends: readonly ReadonlyVec3[], radius: number): vec3[] =>
  [...ends, centroid(ends)].flatMap((end) => HULL_DIRECTIONS.map((way) => plus(end, way, radius)));

const isArm = (limb: Limb): boolean => !limb.isLeg && limb.side !== 0 && limb.elbow !== undefined;

function roleOf({ limbs }: Anatomy, frame: number): Role {
  const limb = limbs.findIndex((each) => each.axes.includes(frame) && (each.isLeg || isArm(each)));
  if (limb < 0) return { part: 'trunk', limb, segment: 0 };
  const { elbow, isLeg } = limbs[limb];
  const segment = elbow && frame < elbow.axis ? 0 : frame > (elbow?.ankle.frame ?? Infinity) ? 2 : 1;
  return { part: isLeg ? 'leg' : 'arm', limb, segment };
}

/** Capsules in proportion, for the forearms, hands and trunk of a robot whose meshes are missing. */
function guessedClouds(anatomy: Anatomy, known: ReadonlySet<number>): { frame: number; points: vec3[] }[] {
  const { linkage, hips, base } = anatomy;
  const arms = anatomy.limbs.filter(isArm);
  if (arms.length < 2) return [];
  const chest = girdleOf(anatomy, arms);
  const breadth = mean(arms.map(({ elbow, root }) => Math.abs((elbow?.shoulder.at ?? root)[1] - chest.at[1])));
  const bottom = base === 'free' ? hips.at[2] : chest.at[2] - arms[0].length / 2;
  const radius = TRUNK_RADIUS * breadth;
  const trunk = {
    frame: chest.frame,
    points: capsule(
      [chest.at[2] - radius, bottom].map((z) => newVec3(chest.at[0], chest.at[1], z)),
      radius,
    ),
  };
  const parts = arms.flatMap((arm) => {
    if (!arm.elbow) return [];
    const { axis, wrist, reach } = arm.elbow;
    return [
      { frame: axis, points: capsule([linkage.axes[axis].origin, wrist.at], ARM_RADIUS * reach) },
      { frame: endOf(arm), points: capsule([wrist.at, arm.tip], ARM_RADIUS * reach) },
    ];
  });
  return [trunk, ...parts].filter(({ frame }) => !known.has(frame));
}

function soleOf(anatomy: Anatomy, leg: Limb, pointsOn: (frame: number) => ReadonlyVec3[]): LegSole {
  const guess = leg.elbow && legsOf(anatomy).length === 2 ? guessSole(anatomy, leg, leg.elbow) : undefined;
  const origin = guess?.ankle ?? { frame: endOf(leg), at: leg.tip };
  const measured = leg.axes.filter((axis) => axis >= origin.frame).flatMap(pointsOn);
  const frames = new Frames(anatomy.linkage, anatomy.rest);
  const heightOf = (at: ReadonlyVec3): number => frames.locate(newVec3(), { frame: origin.frame, at })[2];
  const underTip = (): vec3 =>
    plus(leg.tip, [0, 0, anatomy.balls.length === 0 ? findFloor(anatomy) - heightOf(leg.tip) : 0]);
  const points =
    measured.length > 0
      ? [...measured, ...(guess || anatomy.balls.length === 0 ? [] : [leg.tip])]
      : (guess?.points ?? [underTip()]);
  const shape = { points: hullOf(points.flatMap((point) => [...minus(point, origin.at)])) };
  return {
    origin,
    shape,
    ankleAxes: guess?.ankleAxes ?? [],
    restHeight: leg.isLeg ? least(points.map(heightOf)) : Infinity,
  };
}

/** `copying` are the limbs that copy the performer's. Only their legs can meet. */
export function planBulk(
  character: Character,
  anatomy: Anatomy,
  copying: readonly number[],
  section: BodySection,
  complain: Complain,
): BulkPlan {
  const { linkage, limbs } = anatomy;
  const { home, frameOf } = buildSkeleton(character, anatomy.turn);
  const driven = new Set([BASE, ...limbs.flatMap(({ axes }) => axes)]);
  // Fingers and ears count as part of what carries them.
  const carrierOf = (frame: number): number => axesBetween(linkage, frame).find((axis) => driven.has(axis)) ?? BASE;
  const groups = new Map<number, { frame: number; points: vec3[] }>();
  // A bone is three axes, and only the last is the frame of its node.
  const lastOfNode = (axis: number): number => frameOf[linkage.axes[axis].node] ?? axis;
  const add = (axis: number, points: vec3[], own?: number): void => {
    const frame = lastOfNode(axis);
    // A trunk is several shapes, as a head that is fixed to it would spoil its hull. A limb's link is one.
    const node = own !== undefined && roleOf(anatomy, frame).limb < 0 ? own : frameOf.indexOf(frame);
    groups.set(node, { frame, points: [...(groups.get(node)?.points ?? []), ...points] });
  };
  for (const { node, hull, samples } of new Set([...character.surface, ...character.collision]))
    add(carrierOf(frameOf[node]), [...inWorld(hull, node, home), ...inWorld(samples, node, home, MOST_SAMPLES)], node);
  const pointsOn = (frame: number): vec3[] =>
    [...groups.values()].flatMap((group) => (group.frame === frame ? group.points : []));
  const soles = limbs.map((limb) => soleOf(anatomy, limb, pointsOn));
  for (const { frame, points } of guessedClouds(anatomy, new Set([...groups.values()].map((group) => group.frame))))
    if (pointsOn(lastOfNode(frame)).length === 0) add(frame, points);
  for (const [limb, { origin, shape }] of soles.entries()) {
    const { isLeg, elbow } = limbs[limb];
    if (!isLeg || pointsOn(origin.frame).length > 0) continue;
    add(
      origin.frame,
      pointsIn(shape.points).map((point) => plus(point, origin.at)),
    );
    if (elbow) add(linkage.axes[elbow.axis].parent, [plus(linkage.axes[elbow.axis].origin, newVec3())]);
  }

  const arms = limbs.filter(isArm);
  const shoulders = arms.length > 0 ? girdleOf(anatomy, arms).at[2] : Infinity;
  const clouds = [...groups]
    .sort(([, a], [, b]) => a.frame - b.frame)
    .map(([node, { frame, points }]): Cloud => {
      const role = roleOf(anatomy, frame);
      return { ...role, node, points, part: role.limb < 0 && centroid(points)[2] > shoulders ? 'head' : role.part };
    });
  const frameAt = (node: number): number => groups.get(node)?.frame ?? BASE;
  const mayMeet = (mover: Solid, obstacle: Solid): boolean => {
    const frames = [mover, obstacle].map(({ node }) => frameAt(node));
    const apart = frames.flatMap((frame) => axesBetween(linkage, frame, commonAncestor(linkage, frames))).length;
    return apart > NEIGHBOURS && (mover.part === 'arm' || copying.includes(mover.limb));
  };
  const plan = planSolids(
    character,
    clouds,
    home,
    (mover, obstacle) => (mayMeet(mover, obstacle) ? 0 : Infinity),
    section,
    complain,
  );
  return {
    ...plan,
    joints: plan.solids.map(({ node }) => ({ frame: frameAt(node), at: home.positions[node] })),
    soles,
  };
}
