// Gaussian-process regression, averaged over hypotheses of which part of the performer a joint follows.
// Every hypothesis passes through the examples, so their average does too. Its weight is its marginal likelihood,
// which favours the simplest part that explains them, and so a few examples are enough.
import { SIDES } from '../../body/joints.js';
import { dot, factorise, solve } from '../../math/linear.js';
import { mean, most, sum } from '../../math/lists.js';
import { LAYOUT, rowOf, type MeasureName } from './measures.js';

const ALL = LAYOUT.map(({ name }) => name);
const onBothSides = (...names: string[]): MeasureName[][] =>
  SIDES.map((side) => ALL.filter((name) => names.some((own) => name === `${side}_${own}`)));
const LIMBS = [onBothSides('upper_arm', 'biceps'), onBothSides('upper_arm', 'forearm'), onBothSides('thigh', 'knee')];

/** What a joint may follow: one measure, a limb, the same on both sides, or, last, the whole body. */
export const PARTS: readonly (readonly MeasureName[])[] = [
  ...ALL.map((name) => [name]),
  ...LIMBS.flat(),
  ...[...LIMBS, onBothSides('arm_raise'), onBothSides('knee')].map((pair) => pair.flat()),
  ALL,
];
const WHOLE = PARTS.length - 1;

/** Each part's places in a row of measures. */
const COLUMNS = PARTS.map((part) =>
  LAYOUT.flatMap(({ name, measure, at }) => (part.includes(name) ? [at, at + 1, at + 2].slice(0, measure.width) : [])),
);

/** Radians of the performer over which a joint may depart from a straight line, and how far it does. */
const BEND_LENGTH = 1;
const BEND_SHARES = [0.02, 0.5];
/** The variance that a part may leave to the whole body, as a share of its own: no one strikes a pose exactly. */
const LEFT_OVER = [0.001, 0.02, 0.2];
/** The spread of the performer's motion, in radians, that a joint's own spread is likely to stand for. */
const LIKELY_MOTIONS = [0.1, 0.2, 0.4, 0.8];
/** The variance of the constant term, and what keeps the matrix invertible. */
const OFFSET_VARIANCE = 10;
const JITTER = 1e-7;

/** A measure that the examples spread by less than this many radians was not meant, and hardly counts. */
const UNMEANT = 0.1;

/** The performer's side of the examples. */
export interface Lesson {
  /** The measures of each example, and their mean. */
  readonly rows: readonly Float64Array[];
  readonly centre: Float64Array;
  /** From 0 to 1, for each place in a row. */
  readonly relevance: Float64Array;
}

export function lessonOf(rows: readonly Float64Array[]): Lesson {
  const centre = rowOf().map((_value, at) => mean(rows.map((row) => row[at])));
  const relevance = centre.slice();
  for (const columns of COLUMNS.slice(0, ALL.length)) {
    const variance = sum(columns.map((at) => mean(rows.map((row) => (row[at] - centre[at]) ** 2))));
    for (const at of columns) relevance[at] = variance / (variance + UNMEANT ** 2);
  }
  return { rows, centre, relevance };
}

/** The kernels of a pose against each example: for each part, the linear and then the radial one. */
export function kernelsAt(out: Float64Array, row: Float64Array, { rows: examples, centre, relevance }: Lesson): void {
  let at = 0;
  for (const columns of COLUMNS) {
    for (const example of examples) {
      let product = 0;
      let squared = 0;
      for (const column of columns) {
        product += (row[column] - centre[column]) * (example[column] - centre[column]);
        squared += relevance[column] * (row[column] - example[column]) ** 2;
      }
      out[at++] = product;
      out[at++] = Math.exp(-squared / (2 * BEND_LENGTH ** 2));
    }
  }
}

export const kernelCount = (examples: number): number => 2 * PARTS.length * examples;

/** A value is `offset` plus the sum of `weights` times the kernels at `places`. */
export interface Fit {
  readonly offset: number;
  readonly places: Uint32Array;
  readonly weights: Float64Array;
  /** The likeliest of the PARTS. */
  readonly part: number;
}

/** Hypotheses below this share of the likeliest are left out, which spares a frame most of the work. */
const NEGLIGIBLE = 1e-3;

/** Prepares for some examples of the performer, and returns what fits one value for each of them. */
export function fitterFor(lesson: Lesson): (values: readonly number[]) => Fit {
  const examples = lesson.rows;
  const count = examples.length;
  const placeOf = (part: number, example: number): number => 2 * (part * count + example);
  const kernels = examples.map((row) => {
    const out = new Float64Array(kernelCount(count));
    kernelsAt(out, row, lesson);
    return out;
  });
  const hypotheses = PARTS.flatMap((_names, part) =>
    BEND_SHARES.flatMap((bend) =>
      LEFT_OVER.map((leftOver) => {
        const covariance = (row: Float64Array, other: number): number =>
          row[placeOf(part, other)] + bend * row[placeOf(part, other) + 1] + leftOver * row[placeOf(WHOLE, other) + 1];
        const lower = kernels.map((row, i) =>
          Float64Array.from(examples, (_row, j) => OFFSET_VARIANCE + covariance(row, j) + (i === j ? JITTER : 0)),
        );
        factorise(lower, JITTER);
        return { part, bend, leftOver, lower, logRoot: sum(lower.map((row, i) => Math.log(row[i]))) };
      }),
    ),
  );

  return (values) => {
    const middle = mean(values);
    const centred = Float64Array.from(values, (value) => value - middle);
    const variance = dot(centred, centred) / count || 1;
    const tried = hypotheses.map((hypothesis) => {
      const coefficients = centred.slice();
      solve(hypothesis.lower, coefficients);
      const misfit = dot(coefficients, centred) / variance;
      const evidenceAt = (motion: number): number => count * Math.log(motion) - (misfit * motion ** 2) / 2;
      return { ...hypothesis, coefficients, evidence: most(LIKELY_MOTIONS.map(evidenceAt)) - hypothesis.logRoot };
    });
    const top = most(tried.map(({ evidence }) => evidence));
    const likely = tried
      .map((one) => ({ ...one, weight: Math.exp(one.evidence - top) }))
      .filter(({ weight }) => weight > NEGLIGIBLE);
    const total = sum(likely.map(({ weight }) => weight));
    const weights = new Float64Array(kernelCount(count));
    let offset = middle;
    for (const { part, bend, leftOver, coefficients, weight } of likely) {
      coefficients.forEach((coefficient, example) => {
        const share = (coefficient * weight) / total;
        offset += OFFSET_VARIANCE * share;
        weights[placeOf(part, example)] += share;
        weights[placeOf(part, example) + 1] += bend * share;
        weights[placeOf(WHOLE, example) + 1] += leftOver * share;
      });
    }
    const places = Uint32Array.from(weights.keys()).filter((place) => weights[place] !== 0);
    const part = likely.find(({ evidence }) => evidence === top)?.part ?? WHOLE;
    return { offset, places, weights: Float64Array.from(places, (place) => weights[place]), part };
  };
}
