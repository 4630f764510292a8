import { clamp, quantile } from '../math/scalars.js';
import type { FaceMeasures } from './face-measures.js';

/** Seconds between the samples that are kept, and how many are: two minutes' worth. */
const INTERVAL = 0.1;
const SAMPLES = 1200;

/** The share of the time that a measure spends below its value at rest, and the least and most that it is in any face at rest. */
type Habit = readonly [share: number, least: number, most: number];
const EYE: Habit = [0.65, 0.06, 0.16];
const BROW: Habit = [0.3, 0.1, 0.4];
const CORNER: Habit = [0.35, -0.04, 0.035];
const HABITS: Readonly<Record<keyof FaceMeasures, Habit>> = {
  eyeLeft: EYE,
  eyeRight: EYE,
  innerBrowLeft: BROW,
  innerBrowRight: BROW,
  outerBrowLeft: BROW,
  outerBrowRight: BROW,
  cornerLeft: CORNER,
  cornerRight: CORNER,
  gazeLeft: [0.5, -0.012, 0.012],
  gazeUp: [0.5, 0, 0.025],
  lipGap: [0.15, 0, 0.04],
  mouthWidth: [0.4, 0.43, 0.58],
  mouthLeft: [0.5, -0.03, 0.03],
};
const NAMES = Object.keys(HABITS) as (keyof FaceMeasures)[];

/** Eyes are shut for at least this share of the time. */
const SHUT_SHARE = 0.01;
/** Behind glasses the mesh's lids may close only this far, as a share of the open eye. */
const WIDEST_SHUT = 0.5;

export interface NeutralFace extends FaceMeasures {
  /** The gap between the lids of a shut eye, as a share of an open one's. */
  readonly shut: number;
}

/** Learns a performer's face at rest from what it does most of the time, so that no one need pose for it. */
export class NeutralLearner {
  private readonly samples: FaceMeasures[] = [];
  private neutral: NeutralFace | undefined;
  private waited = 0;

  /** `step` is the seconds since the last face. */
  learn(measures: FaceMeasures, step: number): NeutralFace {
    const { samples } = this;
    this.waited += step;
    if (this.neutral && this.waited < INTERVAL) return this.neutral;
    this.waited = 0;
    if (samples.push(measures) > SAMPLES) samples.shift();
    const rest = { ...measures };
    for (const name of NAMES) {
      const [share, least, most] = HABITS[name];
      rest[name] = clamp(
        quantile(
          samples.map((sample) => sample[name]),
          share,
        ),
        least,
        most,
      );
    }
    const gaps = samples.map(({ eyeLeft, eyeRight }) => (eyeLeft + eyeRight) / (rest.eyeLeft + rest.eyeRight));
    return (this.neutral = { ...rest, shut: clamp(quantile(gaps, SHUT_SHARE), 0, WIDEST_SHUT) });
  }
}
