// A movement's signature holds the second moments of its postures, their velocities and the time: which bones move
// together, which way and when. Strong components are capped, so that a turn of the forearm counts beside the raising
// of the whole arm. With the samples as the rows of X, it is Xᵀ (X·Xᵀ + noise·I)⁻¹ X.
import { dot, factorise, multiplyByTranspose } from '../math/linear.js';
import { resample, smooth, squaredGap } from './movement.js';
import { PART, POSTURE_WIDTH as WIDTH } from './posture.js';

/** This and `COLUMNS` must be multiples of 3. */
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

const calm = new Float64Array(LONGEST_SPAN * WIDTH);
const places = new Float64Array(LONGEST_SPAN);
const samples = new Float64Array(SAMPLES * WIDTH);
/** X, a sample after another; then X·Xᵀ + noise·I and its Cholesky factor L; then L⁻¹·X, a column after another. */
const rows = new Float64Array(SAMPLES * COLUMNS);
const gram = new Float64Array((SAMPLES * (SAMPLES + 1)) / 2);
const factor = Array.from({ length: SAMPLES }, (_, i) => gram.subarray((i * (i + 1)) / 2));
const columns = new Float64Array(COLUMNS * SAMPLES);

for (let index = 0; index < SAMPLES; index++) {
  for (let harmonic = 0; harmonic < HARMONICS; harmonic++) {
    const cosine = Math.cos((harmonic * Math.PI * index) / (SAMPLES - 1));
    rows[index * COLUMNS + 2 * WIDTH + harmonic] = harmonic > 0 ? TIME_WEIGHT * cosine : 1;
  }
}

/**
 * Writes the unit vector that stands for the postures from row `first` to row `last`, whatever their speed.
 * The dot product of two signatures is the likeness of their movements, from 0 to 1.
 */
export function writeSignature(out: Float64Array, postures: Float64Array, first: number, last: number): Float64Array {
  sampleAlongPath(postures, first, last);
  fillRows();
  multiplyByTranspose(gram, rows, SAMPLES, COLUMNS);
  for (let i = 0; i < SAMPLES; i++) factor[i][i] += NOISE * SAMPLES;
  factorise(factor);
  whiten();
  multiplyByTranspose(out, columns, COLUMNS, SAMPLES);
  // Only one triangle is kept, where each entry off the diagonal stands for two.
  for (let i = 0; i < COLUMNS; i++) out[(i * (i + 3)) / 2] *= Math.SQRT1_2;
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
      rows[index * COLUMNS + at] = WEIGHTS[at] * (samples[index * WIDTH + at] - CENTRING * mean);
      rows[index * COLUMNS + WIDTH + at] = (WEIGHTS[at] * change) / (after - before);
    }
  }
  for (let start = WIDTH; start < rows.length; start += COLUMNS) {
    // The root of the speed is kept: its direction matters more than its size, and noise stays small.
    let squaredSpeed = 0.01;
    for (let at = start; at < start + WIDTH; at++) squaredSpeed += rows[at] * rows[at];
    const scale = VELOCITY_WEIGHT / Math.sqrt(Math.sqrt(squaredSpeed));
    for (let at = start; at < start + WIDTH; at++) rows[at] *= scale;
  }
}

/** Forward substitution, three columns at a time for speed. */
function whiten(): void {
  for (let column = 0; column < COLUMNS; column += 3) {
    const base = column * SAMPLES;
    for (let i = 0, entry = 0; i < SAMPLES; i++) {
      let first = rows[i * COLUMNS + column];
      let second = rows[i * COLUMNS + column + 1];
      let third = rows[i * COLUMNS + column + 2];
      for (let at = base; at < base + i; at++) {
        const share = gram[entry++];
        first -= share * columns[at];
        second -= share * columns[at + SAMPLES];
        third -= share * columns[at + 2 * SAMPLES];
      }
      const scale = 1 / gram[entry++];
      columns[base + i] = first * scale;
      columns[base + i + SAMPLES] = second * scale;
      columns[base + i + 2 * SAMPLES] = third * scale;
    }
  }
}
