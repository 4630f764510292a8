import { vec3 } from 'gl-matrix';
import { axisVector, type FileAxes } from './file-axes.js';
import { newVec3 } from '../../math/vectors.js';

/** Metres in each. */
export const LENGTH_UNITS = { m: 1, cm: 0.01, mm: 0.001, in: 0.0254 } as const;
export type LengthUnit = keyof typeof LENGTH_UNITS;

/** How many make a second. Ticks are Windows' and the Kinect v2's, of 100 ns. */
export const TIME_UNITS = {
  s: 1,
  ms: 1e3,
  us: 1e6,
  ticks: 1e7,
  ns: 1e9,
  min: 1 / 60,
  h: 1 / 3600,
  days: 1 / 86_400,
} as const;
export type TimeUnit = keyof typeof TIME_UNITS | 'frames';

export const UNIT_WORDS: Readonly<Record<LengthUnit | TimeUnit, string>> = {
  m: 'metres',
  cm: 'centimetres',
  mm: 'millimetres',
  in: 'inches',
  s: 'seconds',
  ms: 'milliseconds',
  us: 'microseconds',
  ticks: 'ticks of 100 ns',
  ns: 'nanoseconds',
  min: 'minutes',
  h: 'hours',
  days: 'days',
  frames: 'frame numbers',
};

/** The unit in which a performer of this size (see `fitHuman`) is between a small child and a giant. */
export function lengthUnitFor(size: number): LengthUnit | undefined {
  return (['m', 'cm', 'mm', 'in'] as const).find(
    (unit) => size * LENGTH_UNITS[unit] > 0.5 && size * LENGTH_UNITS[unit] < 1.6,
  );
}

export function describeLength(metres: number): string {
  const unit = (['m', 'cm', 'mm', 'in'] as const).find((name) => Math.abs(metres / LENGTH_UNITS[name] - 1) < 1e-6);
  return unit ? UNIT_WORDS[unit] : `${Number(metres.toPrecision(3))} m a unit`;
}

export function describeAxes({ forward, left, up }: FileAxes): string {
  const signed = (axis: string): string => (axis.startsWith('-') ? axis : `+${axis}`);
  const leftHanded = vec3.dot(vec3.cross(newVec3(), axisVector(forward), axisVector(left)), axisVector(up)) < 0;
  return `${signed(up)} up, ${signed(forward)} forward, ${signed(left)} left${leftHanded ? ' (left-handed)' : ''}`;
}
