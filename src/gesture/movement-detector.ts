import { judge } from './classifier.js';
import { TICK_RATE, type Detector, type GestureEvent } from './event.js';
import { moves, squaredGap } from './movement.js';
import { POSTURE_WIDTH as WIDTH } from './posture.js';
import { NO_GESTURE, type Example } from './set.js';
import { LONGEST_SPAN, signatureOf } from './signature.js';
import { train, type Training } from './training.js';

/** What is worked out once from the examples that move. */
export interface MovementModel {
  readonly training: Training;
  /** For each gesture, the fewest and most ticks that a performance may last. */
  readonly spans: ReadonlyMap<string, readonly [number, number]>;
}

/** Each tick tries one start between each pair of these, counted in ticks back from now. */
const BANDS = [3, 7, 12, 20, 34, 58, 100, 170, LONGEST_SPAN];
/** A match fires when this many ticks have brought no better one. */
const PATIENCE = 3;
/** A later match replaces a waiting one only if its score is this much higher, so idle time cannot put firing off. */
const IMPROVEMENT = 0.02;
/** A performance may take between these multiples of its examples' time. */
const QUICKEST = 0.42;
const SLOWEST = 2.5;
/** Stretches from this band on are long enough to be tried on every other tick. */
const FIRST_LONG_BAND = 4;
/** Below this speed the performer is still, and speeds that differ by less than the second are as calm. */
const STILL = 0.1;
const AS_CALM = 0.02;
const KEPT_TICKS = LONGEST_SPAN + PATIENCE + 1;

/** Parts of examples that serve as counter-examples: from and to a share of the time, and the ridge. */
type Parts = readonly (readonly [from: number, to: number, ridge: number])[];
/** A gesture's opening must not fire before the rest has been seen, nor its close fire again. */
const PARTS_OF_GESTURE: Parts = [
  [0, 0.42, 0.7],
  [0.6, 1, 3],
];
/** No stretch of what was taught as no gesture may fire. */
const PARTS_OF_NONE: Parts = [
  [0, 0.6, 0.1],
  [0, 0.8, 0.1],
  [0.2, 0.8, 0.1],
  [0.3, 1, 0.1],
];

export function buildMovementModel(examples: readonly Example[]): MovementModel {
  const gestures = examples.filter(({ name }) => name !== NO_GESTURE);
  const parts = examples.flatMap(({ name, postures }) =>
    (name === NO_GESTURE ? PARTS_OF_NONE : PARTS_OF_GESTURE).map(([from, to, ridge]) => ({
      signature: signatureOf(postures, from, to),
      ridge,
    })),
  );
  const spans = new Map<string, [number, number]>();
  for (const { name, duration } of gestures) {
    const [fewest, most] = spans.get(name) ?? [Infinity, 0];
    const ticks = duration * TICK_RATE;
    spans.set(name, [Math.min(fewest, QUICKEST * ticks), Math.max(most, SLOWEST * ticks)]);
  }
  return { training: train(examples, parts), spans };
}

/** Finds taught movements in a stream: each tick it judges a few stretches that end now, and fires at the best. */
export class MovementDetector implements Detector {
  /** The recent ticks. Rows move down when the arrays are full, so that a stretch is never split. */
  private readonly postures = new Float64Array(2 * KEPT_TICKS * WIDTH);
  private readonly times = new Float64Array(2 * KEPT_TICKS);
  /** The distance between the postures before and after each one. */
  private readonly speeds = new Float64Array(2 * KEPT_TICKS);
  private now = -1;
  /** The best match that has not fired yet, and the last that did. The name is empty where there is none. */
  private readonly match = { name: '', score: 0, first: 0, last: 0 };
  private readonly fired = { name: '', score: 0, first: 0, last: 0 };
  private readonly fewest: number;
  private readonly most: number;

  constructor(private readonly model: MovementModel) {
    const spans = [...model.spans.values()];
    this.fewest = Math.min(...spans.map(([fewest]) => fewest));
    this.most = Math.max(...spans.map(([, most]) => most));
  }

  push(posture: Float64Array, time: number): GestureEvent | undefined {
    this.append(posture, time);
    const { now } = this;
    const isMoving = now > 0 && (this.speeds[now - 1] > STILL || moves(this.postures, Math.max(0, now - 4), now));
    if (isMoving) this.search();
    return now - this.match.last >= PATIENCE ? this.finish() : undefined;
  }

  /** Fires the match that is waiting, if there is one. */
  finish(): GestureEvent | undefined {
    const { match, fired } = this;
    if (!match.name) return undefined;
    const event = this.continuesFired()
      ? undefined
      : { name: match.name, start: this.times[match.first], end: this.times[match.last] };
    if (event) Object.assign(fired, match);
    fired.last = match.last;
    match.name = '';
    return event;
  }

  reset(): void {
    this.now = -1;
    this.match.name = this.fired.name = '';
    this.fired.last = 0;
  }

  private append(posture: Float64Array, time: number): void {
    const { postures, times, speeds } = this;
    if (++this.now === times.length) {
      postures.copyWithin(0, KEPT_TICKS * WIDTH);
      times.copyWithin(0, KEPT_TICKS);
      speeds.copyWithin(0, KEPT_TICKS);
      this.now -= KEPT_TICKS;
      this.match.first -= KEPT_TICKS;
      this.match.last -= KEPT_TICKS;
      this.fired.first -= KEPT_TICKS;
      this.fired.last -= KEPT_TICKS;
    }
    const { now } = this;
    postures.set(posture, now * WIDTH);
    times[now] = time;
    if (now > 0) speeds[now - 1] = Math.sqrt(squaredGap(postures, now, postures, Math.max(0, now - 2)));
  }

  private search(): void {
    const { now, match, model } = this;
    let later = now;
    for (let band = 1; band < BANDS.length && BANDS[band - 1] <= this.most; band++) {
      if (BANDS[band] < this.fewest) continue;
      const first = this.calmestRow(Math.max(0, this.fired.last, now - BANDS[band] + 1), now - BANDS[band - 1]);
      // A stretch that only adds idle time to a shorter one has been judged already.
      if (first < 0 || !moves(this.postures, first, later)) continue;
      later = first;
      if (band >= FIRST_LONG_BAND && (now + band) % 2 === 1) continue;
      const { name, score, accepted } = judge(model.training, this.postures, first, now);
      const span = model.spans.get(name);
      if (!accepted || !span || now - first < span[0] || now - first > span[1]) continue;
      if (match.name && score < match.score + IMPROVEMENT) continue;
      match.name = name;
      match.score = score;
      match.first = first;
      match.last = now;
    }
  }

  /** Gestures start from a pause or a turning point. Of rows that are about as calm, the last. −1 for no rows. */
  private calmestRow(from: number, to: number): number {
    let best = -1;
    let least = Infinity;
    for (let row = from; row <= to; row++) {
      least = Math.min(least, this.speeds[row]);
      if (this.speeds[row] <= least + AS_CALM) best = row;
    }
    return best;
  }

  /** Whether the match is only the end of the gesture that last fired: the two together fit better than it alone. */
  private continuesFired(): boolean {
    const { match, fired } = this;
    if (match.name !== fired.name || match.first - fired.last > PATIENCE) return false;
    if (match.last - fired.first >= LONGEST_SPAN) return false;
    const { name, score } = judge(this.model.training, this.postures, fired.first, match.last);
    return name === match.name && score > Math.min(match.score, fired.score);
  }
}
