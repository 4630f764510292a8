import type { Body, Frame } from '../body/body.js';
import { MAIN_JOINT_COUNT } from '../body/joints.js';
import { JITTER } from '../tracking/tracking.js';

/** A fault in this many frames in a row is the source's habit, and no glitch. */
const HABIT_FRAMES = 30;
/** Seconds from one frame to the next that no tracker takes. Milliseconds taken for seconds give more. */
const SLOWEST_STEP = 5;
/** Metres between two joints of one person that only other units explain. */
const WIDEST_BODY = 10;

/** The time of a looping source falls now and then. This many falls, each within so many frames, are a fault. */
const [HABIT_FALLS, FALL_FRAMES] = [3, 60];

const PROBLEMS = {
  'clock stopped':
    "The tracker's time does not rise, so the character cannot follow. Stamp each frame with its own time.",
  'clock racing': "The tracker's time leaps from frame to frame, so nothing is smoothed. Send it in seconds.",
  'out of order':
    "The tracker's frames come out of order, so the late ones are left out. Send them in the order of their times.",
  units: `The tracker's joints lie more than ${WIDEST_BODY} m apart. Send positions in metres.`,
} as const;

type Topic = keyof typeof PROBLEMS;

function isOversized({ joints }: Body): boolean {
  for (let axis = 0; axis < 3; axis++) {
    let lowest = Infinity;
    let highest = -Infinity;
    for (let index = 0; index < MAIN_JOINT_COUNT; index++) {
      const value = joints[index].position[axis];
      if (joints[index].confidence <= 0 || Number.isNaN(value)) continue;
      lowest = Math.min(lowest, value);
      highest = Math.max(highest, value);
    }
    if (highest - lowest > WIDEST_BODY) return true;
  }
  return false;
}

/** Notices a live source whose frames are well formed but of no use, which only a person can mend. */
export class SourceWatch {
  private readonly runs: Record<Topic, number> = { 'clock stopped': 0, 'clock racing': 0, 'out of order': 0, units: 0 };
  private time = NaN;
  private framesSinceFall = 0;

  constructor(private readonly report: (topic: string, problem: string | undefined) => void) {}

  observe({ time, bodies }: Frame): void {
    const step = time - this.time;
    this.time = time;
    if (bodies.length === 0) return;
    this.count('clock stopped', !(step > 0));
    this.count('clock racing', step > SLOWEST_STEP);
    this.count('units', bodies.some(isOversized));
    const isFirstFall = step < -JITTER && this.runs['clock stopped'] === 1;
    this.framesSinceFall = isFirstFall ? 0 : this.framesSinceFall + 1;
    if (this.framesSinceFall === 0) this.count('out of order', true, HABIT_FALLS);
    if (this.framesSinceFall === FALL_FRAMES) this.count('out of order', false);
  }

  reset(): void {
    for (const topic of Object.keys(PROBLEMS) as Topic[]) this.count(topic, false);
  }

  private count(topic: Topic, isFaulty: boolean, habit = HABIT_FRAMES): void {
    const run = this.runs[topic];
    this.runs[topic] = isFaulty ? run + 1 : 0;
    if (isFaulty && run + 1 === habit) this.report(topic, PROBLEMS[topic]);
    if (!isFaulty && run > 0) this.report(topic, undefined);
  }
}
