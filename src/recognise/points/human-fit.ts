// Whether points, read under a layout, make a human: steady bones of plausible proportions.
import { vec3 } from 'gl-matrix';
import { median } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { SIDES } from '../../body/joints.js';
import type { TrackerLayout } from '../../body/layouts.js';
import { middleOf, pointsAt, type Place, type Points } from '../../body/points.js';

/** Lengths are an adult's, in metres, and wide enough for every tracker's idea of where a joint lies. */
type Span = readonly [name: string, from: Place, to: Place, shortest: number, longest: number];

/** In pairs, left then right. They give the performer's size. */
const LIMB_BONES: readonly Span[] = (
  [
    ['upper arm', 'shoulder', 'elbow', 0.22, 0.35],
    ['forearm', 'elbow', 'wrist', 0.2, 0.34],
    ['thigh', 'hip', 'knee', 0.34, 0.54],
    ['shin', 'knee', 'ankle', 0.32, 0.5],
  ] as const
).flatMap(([name, from, to, shortest, longest]) =>
  SIDES.map((side): Span => [`${side} ${name}`, `${side}_${from}`, `${side}_${to}`, shortest, longest]),
);

const TRUNK: Span = ['trunk', 'hips', 'shoulders', 0.28, 0.7];
const HIPS_TO_HEAD: Span = ['way from the hips to the head', 'hips', 'head', 0.45, 1];

const SPANS: readonly Span[] = [
  ...LIMB_BONES,
  ['span of the shoulders', 'left_shoulder', 'right_shoulder', 0.24, 0.48],
  ['span of the hips', 'left_hip', 'right_hip', 0.12, 0.38],
  TRUNK,
  ['way from the shoulders to the head', 'shoulders', 'head', 0.1, 0.48],
  HIPS_TO_HEAD,
  ['way from the shoulders to the neck', 'shoulders', 'neck', 0, 0.3],
  ['way from the shoulders to the chest', 'shoulders', 'chest', 0, 0.3],
  ['way from the shoulders to the mid-spine', 'shoulders', 'torso', 0.1, 0.5],
  ['way from the hips to the mid-spine', 'hips', 'torso', 0.05, 0.42],
  ['way from the hips to the pelvis', 'hips', 'pelvis', 0, 0.18],
  ...SIDES.flatMap((side): Span[] => [
    [`${side} flank`, `${side}_hip`, `${side}_shoulder`, 0.28, 0.7],
    [`${side} hand`, `${side}_wrist`, `${side}_hand`, 0, 0.2],
    [`${side} foot`, `${side}_ankle`, `${side}_toe`, 0, 0.28],
  ]),
];

/** A length outside its range tells far more than one that wobbles, as all trackers' do. */
const EXCESS_WEIGHT = 2;

export interface HumanFit {
  /** 0 for a perfect human. */
  readonly misfit: number;
  /** The performer's size in the points' units, where an average adult in metres is 1. */
  readonly size: number;
  /** The worst fault, such as "the left thigh is 3.1 times too long". */
  readonly fault: string;
}

const from = newVec3();
const to = newVec3();
const spansByLayout = new WeakMap<TrackerLayout, ReturnType<typeof pointsAt>[][]>();

/** Each span's median length, and its usual departure from that. Undefined for one that is seldom seen. */
function measure(layout: TrackerLayout, sample: readonly Points[]): ({ length: number; wobble: number } | undefined)[] {
  const spans =
    spansByLayout.get(layout) ?? SPANS.map((span) => [pointsAt(layout, span[1]), pointsAt(layout, span[2])]);
  spansByLayout.set(layout, spans);
  return spans.map(([start, end]) => {
    if (!start || !end) return undefined;
    const lengths: number[] = [];
    for (const points of sample) {
      if (middleOf(from, points, start) && middleOf(to, points, end)) lengths.push(vec3.distance(from, to));
    }
    if (lengths.length <= sample.length / 4) return undefined;
    if (lengths.length === 1) return { length: lengths[0], wobble: 0 };
    const length = median(lengths);
    return { length, wobble: median(lengths.map((each) => Math.abs(each - length))) };
  });
}

/** The share of the sample in which the left hip lies under the right shoulder. */
function crossedShare(layout: TrackerLayout, sample: readonly Points[]): number {
  const [shoulders, hips] = [pointsAt(layout, 'shoulders'), pointsAt(layout, 'hips')];
  if (!shoulders || !hips) return 0;
  const isCrossed = (points: Points): boolean => {
    const across = ([left, right]: readonly [number, number], axis: number): number =>
      points[4 * left + axis] - points[4 * right + axis];
    return [0, 1, 2].reduce((sum, axis) => sum + across(shoulders, axis) * across(hips, axis), 0) < 0;
  };
  return (
    sample.filter((points) => middleOf(from, points, shoulders) && middleOf(to, points, hips) && isCrossed(points))
      .length / sample.length
  );
}

export function fitHuman(layout: TrackerLayout, sample: readonly Points[]): HumanFit {
  const measured = measure(layout, sample);
  const sizes = LIMB_BONES.flatMap(([, , , shortest, longest], index) =>
    measured[index] ? [measured[index].length / Math.sqrt(shortest * longest)] : [],
  );
  const size = median(sizes);
  if (sizes.length < 2 || !(size > 0 && size < Infinity))
    return { misfit: Infinity, size, fault: 'no whole arm or leg is among its joints' };

  let [sum, count, worst] = [0, 0, 0];
  let describe = (): string => 'too few joints are seen';
  const blame = (amount: number, fault: () => string): void => {
    sum += amount;
    if (amount > worst) [worst, describe] = [amount, fault];
  };
  SPANS.forEach(([name, , , shortest, longest], index) => {
    const span = measured[index];
    if (!span) return;
    count++;
    const length = Math.max(span.length / size, 1e-3);
    const excess = Math.max(length / longest, shortest / length, 1);
    blame(
      EXCESS_WEIGHT * Math.log(excess) * excess,
      () => `the ${name} is ${excess.toFixed(1)} times too ${length > longest ? 'long' : 'short'}`,
    );
    blame(span.wobble / size / longest, () => `the ${name} keeps changing its length`);
    const twin = index < LIMB_BONES.length ? measured[index ^ 1] : undefined;
    if (!twin) return;
    const unlike = Math.abs(span.length - twin.length) / (span.length + twin.length || 1);
    blame(unlike, () => `the ${name} is unlike the other side's`);
  });
  blame(2 * crossedShare(layout, sample), () => 'the hips face away from the shoulders');
  const [trunk, toHead] = [TRUNK, HIPS_TO_HEAD].map((span) => measured[SPANS.indexOf(span)]?.length);
  if (trunk && toHead && toHead < trunk) blame(1, () => 'the head is below the shoulders');
  // A few spans fit by chance more easily than many.
  return { misfit: (sum + 0.03 * Math.max(0, 12 - count)) / count, size, fault: describe() };
}

/** The misfit up to which a guess is believed, and that up to which joints that the file or the user names are. */
export const GUESS_LIMIT = 0.14;
export const NAMED_LIMIT = 0.3;

export function isHuman(layout: TrackerLayout, sample: readonly Points[]): boolean {
  return fitHuman(layout, sample).misfit <= GUESS_LIMIT;
}
