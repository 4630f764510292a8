import { cloneBody, type Body, type Frame } from '../body/body.js';
import type { Recording } from '../body/recording.js';
import { SideGuard } from '../body/sides.js';
import { Follower } from '../tracking/follower.js';
import { sanitise } from '../tracking/sanitise.js';
import { UNSURE, type TrackingOptions } from '../tracking/tracking.js';

/** A frame with each slot's performer picked out. */
export interface Followed {
  /** Seconds from the first frame. It never falls. */
  readonly time: number;
  readonly source: Frame;
  readonly bodies: readonly (Body | undefined)[];
}

/** A recording's frames without bystanders, ghosts, numbers that cannot be, or frames whose sides are swapped. */
export async function* followed(
  recording: Recording,
  { performer, performers = 1 }: Omit<TrackingOptions, 'kind'>,
): AsyncGenerator<Followed> {
  const follower = new Follower({ slots: performers, only: performer, raw: false, leastConfidence: UNSURE });
  const guards = Array.from({ length: performers }, () => new SideGuard());
  let time = 0;
  for await (const source of recording.frames()) {
    const step = Math.max(0, source.time - time) || 0;
    time += step;
    const bodies = follower.assign(source, time).map((seen, slot) => {
      if (!seen) return undefined;
      const body = cloneBody(seen);
      // A webcam's hidden joints are still of use, and its sides go by its picture.
      sanitise(body, body.picture ? 0 : UNSURE);
      if (recording.kind === 'tracker' && !body.picture) guards[slot].check(body, step);
      return body;
    });
    yield { time, source, bodies };
  }
}

/** What Tracking takes. Its ghosts are gone already. */
export function frameOf({ time, bodies }: Followed): Frame {
  return { time, bodies: bodies.filter((body) => body !== undefined) };
}
