// From a clip's samples to its figures and its bad moments. docs/data-sets.md defines each.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { mean, most } from '../../math/lists.js';
import { centroid, minus, scaled } from '../../math/new-vectors.js';
import { DEGREE, quantile } from '../../math/scalars.js';
/** Metres, radians and seconds. NaN is what this character or frame does not have. */
export interface Sample {
  readonly time: number;
  readonly limbError: number;
  /** The speeds of the slowest and the fastest foot that is on the floor. */
  readonly slide: number;
  readonly drag: number;
  readonly lowest: number;
  /** The deepest overlap of two links, and their names. */
  readonly overlap: number;
  readonly links?: string;
  /** The name of a joint that is at a limit. */
  readonly limited?: string;
  /** The character's hips and the performer's, with their legs' lengths over an adult's. */
  readonly hips?: readonly { readonly at: ReadonlyVec3; readonly size: number }[];
  /** The centre of mass, and how far it is outside the support. */
  readonly centre?: ReadonlyVec3;
  readonly outside: number;
}

// prettier-ignore
export const FIGURES = [
  'bad_pct', 'limb_error_deg', 'slide_cm_per_s', 'drag_pct', 'sunk_max_cm', 'sunk_pct', 'hover_pct', 'self_max_cm', 'self_pct',
  'hip_jolt_ratio', 'at_limits_pct', 'off_balance_pct',
] as const;

export interface Moment {
  readonly kind: 'limbs' | 'slide' | 'floor' | 'hover' | 'self' | 'jolt' | 'limits' | 'balance';
  /** Seconds, as in the output. */
  readonly start: number;
  readonly end: number;
  /** Its worst, in words. */
  readonly text: string;
}

/** Plain data. A figure that the character cannot have, such as balance without masses, is left out. */
export interface Report {
  readonly frames: number;
  readonly seconds: number;
  readonly figures: Partial<Record<(typeof FIGURES)[number], number>>;
  readonly moments: readonly Moment[];
}

/** A sample is bad beyond these, in metres, radians and seconds. A jolt is what the hips add to the performer's. */
const BAD = {
  limbs: 15 * DEGREE,
  slide: 0.5,
  floor: 0.01,
  hover: 0.02,
  self: 0.01,
  jolt: 15,
  limits: 0,
  balance: 0.02,
};
/** A centre of mass is at rest below this speed and acceleration, and in flight when it falls faster than this. */
const AT_REST = { speed: 0.1, acceleration: 0.5 };
const FALLING = -9.81 / 2;
/** In m/s²: a performer who is calmer than this counts as this calm, or standing still would give a vast ratio. */
const CALMEST = 1;
/** Bad samples within this many seconds of each other are one moment. */
const ONE_MOMENT = 0.25;

const known = (values: readonly number[]): number[] => values.filter((value) => !Number.isNaN(value));
const meanOf = (values: readonly number[]): number => (known(values).length > 0 ? mean(known(values)) : NaN);
const percentOver = (values: readonly number[], bound: number): number =>
  100 * meanOf(known(values).map((value) => Number(value > bound)));
const worstOf = (values: readonly number[]): number => (known(values).length > 0 ? most([0, ...known(values)]) : NaN);
const cm = (metres: number): string => `${(100 * metres).toFixed(1)} cm`;

/** Central differences, and one-sided at the ends. */
function rateOf(values: readonly ReadonlyVec3[], samples: readonly Sample[]): vec3[] {
  return values.map((_, at) => {
    const [before, after] = [Math.max(0, at - 1), Math.min(values.length - 1, at + 1)];
    return scaled(minus(values[after], values[before]), 1 / (samples[after].time - samples[before].time || 1));
  });
}

/** The size of the hips' acceleration, as an adult's: the character's for `who` 0, and the performer's for 1. */
function joltsOf(samples: readonly Sample[], who: number): number[] {
  return samples.map(({ time, hips }, at) => {
    const [before, after] = [samples[at - 1], samples[at + 1]] as (Sample | undefined)[];
    if (!hips || !before?.hips || !after?.hips) return NaN;
    const arriving = scaled(minus(hips[who].at, before.hips[who].at), 1 / (time - before.time));
    const leaving = scaled(minus(after.hips[who].at, hips[who].at), 1 / (after.time - time));
    return (2 * vec3.distance(leaving, arriving)) / (after.time - before.time) / hips[who].size;
  });
}

export function reportOf(samples: readonly Sample[], frames: number, seconds: number): Report {
  const centres = samples.flatMap(({ centre }) => (centre ? [centre] : []));
  const smooth = centres.map((_, at) => centroid(centres.slice(Math.max(0, at - 1), at + 2)));
  const velocities = rateOf(smooth, samples);
  const accelerations = rateOf(velocities, samples);
  const isAtRest = (at: number): boolean =>
    at < centres.length &&
    vec3.length(velocities[at]) < AT_REST.speed &&
    vec3.length(accelerations[at]) < AT_REST.acceleration;
  const [jolts, ownJolts] = [joltsOf(samples, 0), joltsOf(samples, 1)];

  const series: Record<Moment['kind'], number[]> = {
    limbs: samples.map(({ limbError }) => limbError),
    slide: samples.map(({ drag }) => drag),
    floor: samples.map(({ lowest }) => -lowest),
    hover: samples.map(({ lowest }, at) => (at >= centres.length ? NaN : accelerations[at][2] > FALLING ? lowest : 0)),
    self: samples.map(({ overlap }) => overlap),
    jolt: jolts.map((jolt, at) => jolt - ownJolts[at]),
    limits: samples.map(({ limited }) => Number(limited !== undefined)),
    balance: samples.map(({ outside }, at) => (isAtRest(at) ? outside : NaN)),
  };
  const words: Record<Moment['kind'], (value: number, sample: Sample) => string> = {
    limbs: (angle) => `the limbs are ${Math.round(angle / DEGREE)}° off`,
    slide: (speed) => `a foot slides at ${cm(speed)}/s`,
    floor: (depth) => `${cm(depth)} under the floor`,
    hover: (height) => `hovers ${cm(height)} over the floor`,
    self: (depth, { links }) => `${links} overlap by ${cm(depth)}`,
    jolt: (jolt) => `the hips jolt by ${Math.round(jolt)} m/s²`,
    limits: (_, { limited }) => `${limited} is at its limit`,
    balance: (way) => `the centre of mass is ${cm(way)} outside the support`,
  };
  const kinds = Object.keys(series) as Moment['kind'][];
  const moments = kinds.flatMap((kind) => {
    const runs: { start: number; end: number; worst: number }[] = [];
    series[kind].forEach((value, at) => {
      if (!(value > BAD[kind])) return;
      const [run, { time }] = [runs.at(-1), samples[at]];
      if (!run || time - run.end > ONE_MOMENT) runs.push({ start: time, end: time, worst: at });
      else Object.assign(run, { end: time, worst: value > series[kind][run.worst] ? at : run.worst });
    });
    return runs.map(({ worst, ...times }) => ({
      kind,
      ...times,
      text: words[kind](series[kind][worst], samples[worst]),
    }));
  });

  // Robots are often at a limit in motion that is fine.
  const isBad = (at: number): boolean => kinds.some((kind) => kind !== 'limits' && series[kind][at] > BAD[kind]);
  const share = (kind: Moment['kind']): number => percentOver(series[kind], BAD[kind]);
  const figures: Report['figures'] = {
    bad_pct: 100 * meanOf(samples.map((_, at) => Number(isBad(at)))),
    limb_error_deg: meanOf(series.limbs) / DEGREE,
    slide_cm_per_s: 100 * meanOf(samples.map(({ slide }) => slide)),
    drag_pct: share('slide'),
    sunk_max_cm: 100 * worstOf(series.floor),
    sunk_pct: share('floor'),
    hover_pct: share('hover'),
    self_max_cm: 100 * worstOf(series.self),
    self_pct: share('self'),
    hip_jolt_ratio: quantile(known(jolts), 0.99) / Math.max(CALMEST, quantile(known(ownJolts), 0.99)),
    at_limits_pct: share('limits'),
    off_balance_pct: share('balance'),
  };
  return {
    frames,
    seconds,
    figures: Object.fromEntries(Object.entries(figures).filter(([, value]) => Number.isFinite(value))),
    moments: moments.sort((a, b) => a.start - b.start),
  };
}
