import { quat, vec3 } from 'gl-matrix';
import { cloneBody, type Body } from '../../../src/body/body.js';
import { demoBody } from '../../../src/body/demo.js';
import { SolverMapper } from '../../../src/mapping/solver/drive/solver-mapper.js';
import { Measures } from '../../../src/tracking/measures.js';
import { InputError } from '../../../src/errors.js';
import { planSolver } from '../../../src/mapping/solver/plan.js';
import { type SolverSection } from '../../../src/mapping/solver/section.js';
import { newQuat } from '../../../src/math/rotations.js';
import type { Character } from '../../../src/rig/character.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import { copyPose, createPose, type Pose } from '../../../src/rig/pose.js';

export const RATE = 30;

export function refuse(path: readonly PropertyKey[], cause: string, remedy?: string): never {
  throw new InputError({ place: path.join('.'), cause, remedy });
}

export const plan = (character: Character, section?: SolverSection) => planSolver(character, section, refuse);

/** From each chain's first joint to its driver. */
export const driversOf = (character: Character) =>
  Object.fromEntries(plan(character).chains.map(({ id, follows }) => [id, follows]));

export const turn = (axis: number[], angle: number) => quat.setAxisAngle(newQuat(), axis, angle);

export const sample = (seconds: number, bodyAt: (time: number) => Body) =>
  Array.from({ length: Math.round(seconds * RATE) + 1 }, (_, frame) => bodyAt(frame / RATE));

export const demo = (from = 0, to = 26) => sample(to - from, (time) => demoBody(from + time));

export function turnedBy(body: Body, angle: number) {
  const copy = cloneBody(body);
  for (const { position, rotation } of copy.joints) {
    vec3.rotateZ(position, position, [0, 0, 0], angle);
    quat.multiply(rotation, turn([0, 0, 1], angle), rotation);
  }
  return copy;
}

/** The solver's own output, with no guard after it. */
export function perform(character: Character, bodies: readonly Body[], section?: SolverSection, raw = false) {
  const { rig } = character;
  const measures = new Measures();
  const mapper = new SolverMapper(rig, plan(character, section), measures, { raw });
  const pose = createPose(rig);
  const poses = bodies.map((body) => {
    measures.update(body, 1 / RATE);
    mapper.map(pose);
    return copyPose(createPose(rig), pose);
  });
  const worlds = poses.map((each) => forwardKinematics(createWorldPose(rig), rig, each));
  return {
    poses,
    worlds,
    values: (joint: string) => poses.map(({ values }) => values[rig.joints.findIndex(({ name }) => name === joint)]),
    places: (link: string) => worlds.map(({ positions }) => positions[rig.names.indexOf(link)]),
    rotations: (link: string) => worlds.map(({ rotations }) => rotations[rig.names.indexOf(link)]),
  };
}

export const spread = (values: readonly number[]) => Math.max(...values) - Math.min(...values);

export const largestGap = (a: Pose, b: Pose) =>
  Math.max(...a.values.map((value, joint) => Math.abs(value - b.values[joint])));

/** The joints that are not finite, or break a limit of position or speed, in some pose. */
export function limitBreakers({ rig }: Character, poses: readonly Pose[]) {
  return rig.joints
    .filter(({ lower, upper, velocity, mimic }, joint) =>
      poses.some(({ values }, frame) => {
        const step = Math.abs(values[joint] - poses[Math.max(0, frame - 1)].values[joint]);
        const within = mimic !== undefined || (values[joint] >= lower - 1e-9 && values[joint] <= upper + 1e-9);
        return !(within && step <= velocity / RATE + 1e-9);
      }),
    )
    .map(({ name }) => name);
}
