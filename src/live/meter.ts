import { median } from '../math/scalars.js';

const KEPT = 64;
/** Frames older than this many seconds do not count. */
const WINDOW = 2;

const ORIGIN = performance.timeOrigin;

/** Seconds since 1970, on a clock that never falls. */
export const clock = (): number => (ORIGIN + performance.now()) / 1000;

/** The rate of the latest frames, and how long each took. Times are by `clock`. */
export class Meter {
  private readonly arrivals = new Float64Array(KEPT);
  private readonly delays = new Float64Array(KEPT);
  private next = 0;

  count(arrival: number, departure: number): void {
    this.arrivals[this.next] = arrival;
    this.delays[this.next] = departure - arrival;
    this.next = (this.next + 1) % KEPT;
  }

  read(): { rate: number; latency: number } {
    const now = clock();
    const recent = this.arrivals.filter((arrival) => now - arrival < WINDOW);
    if (recent.length < 2) return { rate: 0, latency: 0 };
    return {
      rate: (recent.length - 1) / (Math.max(...recent) - Math.min(...recent)),
      latency: median(this.delays.filter((_delay, index) => now - this.arrivals[index] < WINDOW)),
    };
  }
}
