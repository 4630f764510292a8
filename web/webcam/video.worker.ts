// Tracks every frame of a video file, off the drawing thread.
import { HolisticTracker } from '../../src/body/holistic.js';
import { messageOf } from '../../src/errors.js';
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import { loadLandmarker, type Landmarker, type Models } from './landmarker.js';
import { picturesOf } from './video-pictures.js';

export interface ToVideoTracker {
  readonly file: Blob;
  readonly models: Models;
}
export type FromVideoTracker =
  | { type: 'progress'; progress: number }
  /** `frames` are JSON Lines of skeleton messages, absent if no one was found. `trouble` continues "VIDEO: ". */
  | { type: 'end'; frames?: Blob; trouble?: string };

const scope = self as unknown as { postMessage(message: FromVideoTracker): void };

/** Six decimals keep a frame's time to the microsecond, in half the bytes. */
const shortened = (_key: string, value: unknown): unknown =>
  typeof value === 'number' ? Number(value.toFixed(6)) : value;

async function track({ file, models }: ToVideoTracker): Promise<void> {
  const tracker = new HolisticTracker();
  const lines: string[] = [];
  let find: Landmarker | undefined;
  let [hasBody, hasFace, reached] = [false, false, 0];
  let trouble: string | undefined;
  try {
    for await (const { picture, time, progress } of picturesOf(file)) {
      // Only now, so that a file that cannot be read is refused at once.
      find ??= await loadLandmarker(models);
      const sighting = await find(picture, time);
      hasBody ||= sighting !== undefined;
      hasFace ||= sighting?.face !== undefined;
      reached = time;
      lines.push(`${JSON.stringify(toSkeletonMessage(tracker.frameOf(sighting, time)), shortened)}\n`);
      scope.postMessage({ type: 'progress', progress });
    }
    if (!hasBody) trouble = "no one was found in it. The tracker needs to see a person's head and shoulders.";
    else if (!hasFace && !models.bodyOnly)
      trouble =
        'no face was found in it, so the take has no expressions. Without a head in view the body is a guess too.';
  } catch (error) {
    trouble = `${hasBody ? `the take ends at ${reached.toFixed(1)} s, because ` : ''}${messageOf(error)}`;
  }
  scope.postMessage({ type: 'end', frames: hasBody ? new Blob(lines) : undefined, trouble });
}

self.onmessage = ({ data }: MessageEvent<ToVideoTracker>) => void track(data);
