import type { Body } from '../body/body.js';
import { BUILT_IN_POSES } from './built-in.js';
import { ClapDetector } from './clap-detector.js';
import { TICK_RATE, type Detector, type GestureEvent } from './event.js';
import type { SpottingModel } from './model.js';
import { MovementDetector } from './movement-detector.js';
import { PoseDetector } from './pose-detector.js';
import { POSTURE_WIDTH, PostureReader } from './posture.js';

import { WaveDetector } from './wave-detector.js';

const TICK = 1 / TICK_RATE;
/** After this many seconds without the performer, what they had begun is forgotten. */
const LONGEST_GAP = 0.5;

/**
 * Finds gestures in one performer's stream of Bodies, as the source gave them. It reads no clock.
 *
 * @example
 * const spotter = new Spotter(buildSpottingModel(set));
 * const event = spotter.push(body, frame.time);
 */
export class Spotter {
  private readonly reader = new PostureReader();
  private readonly detectors: Detector[] = [];
  private readonly movements: MovementDetector | undefined;
  private readonly claps: ClapDetector | undefined;
  private readonly waiting: GestureEvent[] = [];
  /** The sum of the postures since the last tick, and that tick's posture. */
  private readonly sum = new Float64Array(POSTURE_WIDTH);
  private summed = 0;
  private readonly posture = new Float64Array(POSTURE_WIDTH);
  private time = -Infinity;
  private nextTick = 0;

  constructor({ movements, poses, taught }: SpottingModel, { builtIn = true } = {}) {
    const wanted = (name: string): boolean => builtIn && !taught.includes(name);
    if (movements) this.detectors.push((this.movements = new MovementDetector(movements)));
    for (const [name, variants] of poses) this.detectors.push(new PoseDetector(name, variants));
    for (const [name, pose] of BUILT_IN_POSES) if (wanted(name)) this.detectors.push(new PoseDetector(name, [pose]));
    if (wanted('wave')) this.detectors.push(new WaveDetector());
    if (wanted('clap')) this.claps = new ClapDetector();
  }

  /** Takes the next Body, and gives the gesture that has just ended, if one has. */
  push(body: Body, time: number): GestureEvent | undefined {
    if (time < this.time || time - this.time > LONGEST_GAP) this.reset();
    if (time > this.time && this.reader.read(body, time)) {
      const { posture } = this.reader;
      if (this.time === -Infinity) this.nextTick = time;
      this.time = time;
      this.note(this.claps?.push(body, posture, time));
      for (let at = 0; at < POSTURE_WIDTH; at++) this.sum[at] += posture[at];
      this.summed++;
      this.tickUpTo(time);
    }
    return this.waiting.shift();
  }

  /** At the end of a recording: the gestures that were still waiting to fire. */
  finish(): GestureEvent[] {
    this.note(this.movements?.finish());
    return this.waiting.splice(0);
  }

  reset(): void {
    this.reader.reset();
    for (const detector of this.detectors) detector.reset();
    this.claps?.reset();
    this.waiting.length = this.summed = 0;
    this.sum.fill(0);
    this.time = -Infinity;
  }

  /** A fast source's frames are averaged into a tick, and a slow source's frame is reached over several. */
  private tickUpTo(time: number): void {
    // A frame that is a little early counts, so that jitter at the tick rate or its double drops no frame.
    const due = Math.floor((time - this.nextTick) / TICK + 1.25);
    if (due < 1) return;
    const { posture, sum } = this;
    for (let left = due; left > 0; left--) {
      for (let at = 0; at < POSTURE_WIDTH; at++) posture[at] += (sum[at] / this.summed - posture[at]) / left;
      for (const detector of this.detectors) this.note(detector.push(posture, time - (left - 1) * TICK));
    }
    this.nextTick += due * TICK;
    sum.fill(0);
    this.summed = 0;
  }

  private note(event: GestureEvent | undefined): void {
    if (event) this.waiting.push(event);
  }
}
