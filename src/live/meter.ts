import { median } from '../math/scalars.js';

/** Seconds between the frames that the stage makes by itself. */
export const TICK = 1 / 30;

const KEPT = 64;
/** Frames older than this many seconds do not count. */
const WINDOW = 2;

const ORIGIN = performance.timeOrigin;

/** Seconds since 1970, on a clock that never falls. */
export const clock = (): number => (ORIGIN + performance.now()) / 1000;

/** The clock, or just after `last`: a double holds a time since 1970 to a quarter of a microsecond. */
export const laterStamp = (last: number, now = clock()): number => Math.max(now, last + 2e-6);

/** The rate of the latest frames, and how long each took. Times are by `clock`. */
export class Meter {
  private readonly frames: { arrival: number; delay: number }[] = [];

  count(arrival: number, departure: number): void {
    if (this.frames.push({ arrival, delay: departure - arrival }) > KEPT) this.frames.shift();
  }

  read(): { rate: number; latency: number } {
    const recent = this.frames.filter(({ arrival }) => clock() - arrival < WINDOW);
    if (recent.length < 2) return { rate: 0, latency: 0 };
    const span = recent[recent.length - 1].arrival - recent[0].arrival;
    return { rate: (recent.length - 1) / span, latency: median(recent.map(({ delay }) => delay)) };
  }
}
