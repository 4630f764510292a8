import type { Frame } from './body.js';
import { frameBetween } from './interpolate.js';
import type { Recording } from './recording.js';

/** Times are stored with limited digits, so a frame this many seconds from a sample is taken as at it. */
const ROUNDING = 1e-6;

/** The same motion at an even rate, in frames a second. */
export function resample(recording: Recording, rate: number): Recording {
  const frameCount = Math.floor((recording.duration + ROUNDING) * rate) + 1;
  return {
    ...recording,
    frameCount,
    duration: (frameCount - 1) / rate,
    async *frames(from = 0): AsyncGenerator<Frame> {
      let index = Math.max(0, Math.ceil((from - ROUNDING) * rate));
      let previous: Frame | undefined;
      for await (const frame of recording.frames(Math.max(0, from - 1))) {
        for (; index < frameCount && index / rate <= frame.time + ROUNDING; index++) {
          yield previous ? frameBetween(previous, frame, index / rate) : { ...frame, time: index / rate };
        }
        previous = frame;
      }
    },
  };
}
