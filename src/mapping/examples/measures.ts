// A performer's pose in numbers that depend on neither their size, their place nor their heading.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { sum } from '../../math/lists.js';
import type { Body } from '../../body/body.js';
import { AT_EASE, poseFigure } from '../../body/figure.js';
import { JOINT, type JointName, type Side } from '../../body/joints.js';
import { unrotate } from '../../math/rotations.js';
import { angleBetween, directionBetween, DOWN, FORWARD, LEFT, newVec3, UP } from '../../math/vectors.js';

interface Measure {
  /** 3 for a unit vector, and 1 for an angle in radians or a weight. */
  readonly width: 1 | 3;
  /** The Body's joints that it reads. */
  readonly joints: readonly JointName[];
  /** Leaves `out` as it is where those joints were not seen. */
  read(out: Float64Array, at: number, body: Body): void;
}

const [a, b] = [newVec3(), newVec3()];

const span = (out: vec3, { joints }: Body, from: JointName, to: JointName): vec3 =>
  directionBetween(out, joints[JOINT[from]].position, joints[JOINT[to]].position);
const axisOf = (out: vec3, { joints }: Body, segment: JointName, axis: ReadonlyVec3): vec3 =>
  vec3.transformQuat(out, axis, joints[JOINT[segment]].rotation);

/** A direction in the world, as a segment sees it. */
function seenFrom(segment: JointName, joints: JointName[], inWorld: (body: Body) => ReadonlyVec3): Measure {
  return {
    width: 3,
    joints,
    read: (out, at, body) => out.set(unrotate(a, inWorld(body), body.joints[JOINT[segment]].rotation), at),
  };
}
const pointing = (from: JointName, to: JointName, segment: JointName): Measure =>
  seenFrom(segment, [from, to], (body) => span(a, body, from, to));

function angle(from: JointName, to: JointName, other: (body: Body) => ReadonlyVec3): Measure {
  return {
    width: 1,
    joints: [from, to],
    read: (out, at, body) => void (out[at] = angleBetween(span(a, body, from, to), other(body))),
  };
}
const bend = (above: JointName, joint: JointName, below: JointName): Measure =>
  angle(joint, below, (body) => span(b, body, above, joint));

function limbsOf<Own extends Side>(side: Own): Record<`${Own}_${(typeof LIMB_MEASURES)[number]}`, Measure> {
  const own: Side = side;
  const [shoulder, elbow, wrist] = [`${own}_shoulder`, `${own}_elbow`, `${own}_wrist`] as const;
  const [hip, knee, ankle] = [`${own}_hip`, `${own}_knee`, `${own}_ankle`] as const;
  const curl = bend(wrist, `${own}_middle_2`, `${own}_middle_3`);
  const measures: Record<(typeof LIMB_MEASURES)[number], Measure> = {
    upper_arm: pointing(shoulder, elbow, 'chest'),
    // With the way it points, this gives the upper arm's twist. No angle could, without a leap somewhere.
    biceps: seenFrom('chest', [shoulder, elbow], (body) => axisOf(a, body, shoulder, FORWARD)),
    forearm: pointing(elbow, wrist, 'chest'),
    elbow: bend(shoulder, elbow, wrist),
    arm_raise: angle(shoulder, wrist, (body) => axisOf(b, body, 'chest', DOWN)),
    hand: seenFrom(elbow, [wrist], (body) => axisOf(a, body, wrist, LEFT)),
    grip: {
      ...curl,
      read(out, at, body) {
        if (body.joints[JOINT[curl.joints[1]]].confidence > 0) curl.read(out, at, body);
      },
    },
    thigh: pointing(hip, knee, 'pelvis'),
    thigh_raise: angle(hip, knee, () => DOWN),
    knee: bend(hip, knee, ankle),
  };
  return Object.fromEntries(LIMB_MEASURES.map((name) => [`${side}_${name}`, measures[name]])) as ReturnType<
    typeof limbsOf<Own>
  >;
}

// prettier-ignore
const LIMB_MEASURES = ['upper_arm', 'biceps', 'forearm', 'elbow', 'arm_raise', 'hand', 'grip', 'thigh', 'thigh_raise', 'knee'] as const;

export const MEASURES = {
  /** The vertical, as the chest sees it. */
  lean: seenFrom('chest', ['chest'], () => UP),
  twist: seenFrom('pelvis', ['pelvis', 'chest'], (body) => axisOf(a, body, 'chest', LEFT)),
  face: seenFrom('chest', ['head'], (body) => axisOf(a, body, 'head', FORWARD)),
  mouth: {
    width: 1,
    joints: ['head'],
    read: (out, at, { expressions }) => void (out[at] = expressions.get('jawOpen') ?? expressions.get('aa') ?? 0),
  } satisfies Measure,
  ...limbsOf('left'),
  ...limbsOf('right'),
};

export type MeasureName = keyof typeof MEASURES;
export type NamedMeasures = Partial<Record<MeasureName, number | number[]>>;

/** Each measure with its place in a row of all. */
export const LAYOUT = (Object.keys(MEASURES) as MeasureName[]).map((name, index, names) => ({
  name,
  measure: MEASURES[name] as Measure,
  at: sum(names.slice(0, index).map((before) => MEASURES[before].width)),
}));
const WIDTH = sum(LAYOUT.map(({ measure }) => measure.width));

export function readMeasures(out: Float64Array, body: Body): Float64Array {
  for (const { measure, at } of LAYOUT) measure.read(out, at, body);
  return out;
}

/** A row from a file's measures. Without any, it is that of someone at ease. */
export function rowOf(named: NamedMeasures = {}): Float64Array {
  const row = readMeasures(new Float64Array(WIDTH), poseFigure(AT_EASE));
  for (const { name, at } of LAYOUT) row.set([named[name] ?? []].flat(), at);
  return row;
}

/** A Body's measures as a file holds them. */
export function measuresOf(body: Body): NamedMeasures {
  const row = [...readMeasures(rowOf(), body)].map((value) => Number(value.toFixed(4)) + 0);
  return Object.fromEntries(
    LAYOUT.map(({ name, measure, at }) => [name, measure.width === 1 ? row[at] : row.slice(at, at + 3)]),
  );
}
