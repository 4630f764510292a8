// A movement's signature holds the second moments of its postures, their velocities and the time: which bones move
// together, which way and when. Strong components are capped, so that a turn of the forearm counts beside the raising
// of the whole arm. With the samples as the rows of X, it is Xᵀ (X·Xᵀ + noise·I)⁻¹ X.
import { dot, factorise, solveLower } from './linear.js';
import { resample, smooth, squaredGap } from './movement.js';
import { PART, POSTURE_WIDTH as WIDTH } from './posture.js';

const SAMPLES = 24;
/** Cosines of the time, from a constant up. They give the order of a movement's parts, loosely. */
const HARMONICS = 4;
const COLUMNS = 2 * WIDTH + HARMONICS;
export const SIGNATURE_LENGTH = (COLUMNS * (COLUMNS + 1)) / 2;
/** The most postures that a signature can be made of. */
export const LONGEST_SPAN = 256;

/** A component with this mean square counts half as much as the strongest. */
const NOISE = 0.12;
/** The deviation of the smoothing, in samples. */
const BLUR = 0.45;
/** How far the samples are spaced by the distance moved rather than by time, which shrinks pauses. */
const BY_DISTANCE = 0.7;
/** The share of the mean posture that is taken out. People stand differently, and sensors tilt. */
const CENTRING = 0.7;
const VELOCITY_WEIGHT = 1.1;
const TIME_WEIGHT = 0.35;
/** The trunk turns less than a limb, and says as much. */
const WEIGHTS = Float64Array.from({ length: WIDTH }, (_, at) => (at === PART.rise ? 2.5 : at >= PART.spine ? 2 : 1));

const matrix = (rows: number, columns: number): Float64Array[] =>
  Array.from({ length: rows }, () => new Float64Array(columns));
const calm = new Float64Array(LONGEST_SPAN * WIDTH);
const places = new Float64Array(LONGEST_SPAN);
const samples = new Float64Array(SAMPLES * WIDTH);
const rows = matrix(SAMPLES, COLUMNS);
const columns = matrix(COLUMNS, SAMPLES);
const factor = matrix(SAMPLES, SAMPLES);

rows.forEach((row, index) => {
  for (let harmonic = 0; harmonic < HARMONICS; harmonic++) {
    row[2 * WIDTH + harmonic] = harmonic ? TIME_WEIGHT * Math.cos((harmonic * Math.PI * index) / (SAMPLES - 1)) : 1;
  }
});

/**
 * Writes the unit vector that stands for the postures from row `first` to row `last`, whatever their speed.
 * The dot product of two signatures is the likeness of their movements, from 0 to 1.
 */
export function writeSignature(out: Float64Array, postures: Float64Array, first: number, last: number): Float64Array {
  sampleAlongPath(postures, first, last);
  fillRows();
  for (let i = 0; i < SAMPLES; i++) {
    for (let j = 0; j <= i; j++) factor[i][j] = dot(rows[i], rows[j]);
    factor[i][i] += NOISE * SAMPLES;
  }
  factorise(factor);
  for (let i = 0, at = 0; i < COLUMNS; i++) {
    const column = columns[i];
    for (let index = 0; index < SAMPLES; index++) column[index] = rows[index][i];
    solveLower(factor, column);
    for (let j = 0; j < i; j++) out[at++] = dot(column, columns[j]);
    // Only one triangle is kept, where each entry off the diagonal stands for two.
    out[at++] = Math.SQRT1_2 * dot(column, column);
  }
  const scale = 1 / Math.sqrt(dot(out, out));
  for (let at = 0; at < out.length; at++) out[at] *= scale;
  return out;
}

/** The signature of the part of a movement between two shares of its time. */
export function signatureOf(postures: Float64Array, from = 0, to = 1): Float64Array {
  const steps = postures.length / WIDTH - 1;
  const first = Math.floor(from * steps);
  return writeSignature(
    new Float64Array(SIGNATURE_LENGTH),
    postures,
    first,
    Math.max(first + 1, Math.round(to * steps)),
  );
}

function sampleAlongPath(postures: Float64Array, first: number, last: number): void {
  const count = last - first + 1;
  smooth(calm, postures, first, last, (BLUR * count) / SAMPLES);
  for (let row = 1; row < count; row++) places[row] = places[row - 1] + Math.sqrt(squaredGap(calm, row, calm, row - 1));
  const length = places[count - 1] || 1;
  for (let row = 1; row < count; row++) {
    places[row] = (BY_DISTANCE * places[row]) / length + ((1 - BY_DISTANCE) * row) / (count - 1);
  }
  resample(samples, calm, places, count);
}

function fillRows(): void {
  for (let at = 0; at < WIDTH; at++) {
    let mean = 0;
    for (let index = 0; index < SAMPLES; index++) mean += samples[index * WIDTH + at] / SAMPLES;
    for (let index = 0; index < SAMPLES; index++) {
      const before = Math.max(0, index - 1);
      const after = Math.min(SAMPLES - 1, index + 1);
      const change = samples[after * WIDTH + at] - samples[before * WIDTH + at];
      rows[index][at] = WEIGHTS[at] * (samples[index * WIDTH + at] - CENTRING * mean);
      rows[index][WIDTH + at] = (WEIGHTS[at] * change) / (after - before);
    }
  }
  for (const row of rows) {
    // The root of the speed is kept: its direction matters more than its size, and noise stays small.
    let squaredSpeed = 0.01;
    for (let at = WIDTH; at < 2 * WIDTH; at++) squaredSpeed += row[at] * row[at];
    const scale = VELOCITY_WEIGHT / Math.sqrt(Math.sqrt(squaredSpeed));
    for (let at = WIDTH; at < 2 * WIDTH; at++) row[at] *= scale;
  }
}
