// Where a character's arms and legs are, for holding them against the performer's.
import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT, SIDES } from '../../body/joints.js';
import { placePoint, type BodyPoint } from '../../formats/training/feet.js';
import type { Point } from '../../ik/linkage.js';
import { mean } from '../../math/lists.js';
import { minus, unit } from '../../math/new-vectors.js';
import { unrotate } from '../../math/rotations.js';
import { angleBetween, newVec3 } from '../../math/vectors.js';
import type { Cast } from '../../pipeline/cast.js';
import { limbBones } from '../../recognise/humanoid/limb.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';

/** A limb that copies one of the performer's: its three joints, and theirs. */
export interface Limb {
  readonly isLeg: boolean;
  readonly points: readonly BodyPoint[];
  readonly joints: readonly number[];
}

const ORIGIN = newVec3();
const JOINTS = { arm: ['shoulder', 'elbow', 'wrist'], leg: ['hip', 'knee', 'ankle'] } as const;
const PARTS = SIDES.flatMap((side) => (['arm', 'leg'] as const).map((kind) => ({ side, kind })));

function pointsOfSolver({ character: { rig }, plan: { solver } }: Cast, part: string, isLeg: boolean): BodyPoint[] {
  const copy = solver?.assignments.find((each) => each.part === part && each.style === 'copy');
  const elbow = copy && solver?.anatomy.limbs[copy.limb].elbow;
  if (!solver || !elbow) return [];
  const { turn, linkage } = solver.anatomy;
  const pose = createPose(rig);
  pose.values.fill(0);
  quat.copy(pose.rootRotation, turn);
  const home = forwardKinematics(createWorldPose(rig), rig, pose);
  const middle: Point = { frame: elbow.axis, at: linkage.axes[elbow.axis].origin };
  return [elbow.shoulder, middle, isLeg ? elbow.ankle : elbow.wrist].map(({ frame, at }) => {
    const node = Math.max(0, linkage.axes[frame].node);
    const local = unrotate(newVec3(), minus(at, home.positions[node]), home.rotations[node]);
    return { node, at: vec3.divide(local, local, home.scales[node]) };
  });
}

export function findLimbs(cast: Cast): Limb[] {
  const bones = cast.plan.humanoid?.bones;
  return PARTS.flatMap(({ side, kind }) => {
    const isLeg = kind === 'leg';
    const points = bones
      ? limbBones(side, kind).map((bone) => ({ node: bones[bone] ?? 0, at: ORIGIN }))
      : pointsOfSolver(cast, `${side}_${kind}`, isLeg);
    return points.length > 0 ? { isLeg, points, joints: JOINTS[kind].map((joint) => JOINT[`${side}_${joint}`]) } : [];
  });
}

export const placesOn = (world: WorldPose, { points }: Limb): vec3[] =>
  points.map((point) => placePoint(newVec3(), world, point));

export const placesIn = (body: Body, { joints }: Limb): vec3[] => joints.map((joint) => body.joints[joint].position);

const segmentsOf = ([root, middle, end]: readonly ReadonlyVec3[]): vec3[] => [minus(middle, root), minus(end, middle)];

export const lengthOf = (places: readonly ReadonlyVec3[]): number =>
  vec3.distance(places[0], places[1]) + vec3.distance(places[1], places[2]);

/**
 * The mean angle between the character's segments and the performer's, in radians. A character that does not turn with
 * the performer, as on a path or a fixed base, is first given the heading that fits best.
 */
export function limbError(limbs: readonly Limb[], world: WorldPose, body: Body, turnsAlike: boolean): number {
  const got = limbs.flatMap((limb) => segmentsOf(placesOn(world, limb))).map(unit);
  const wanted = limbs.flatMap((limb) => segmentsOf(placesIn(body, limb))).map(unit);
  const sine = mean(got.map(([x, y], at) => x * wanted[at][1] - y * wanted[at][0]));
  const cosine = mean(got.map(([x, y], at) => x * wanted[at][0] + y * wanted[at][1]));
  const turn = turnsAlike ? 0 : Math.atan2(sine, cosine);
  return mean(got.map((way, at) => angleBetween(vec3.rotateZ(way, way, ORIGIN, turn), wanted[at])));
}
