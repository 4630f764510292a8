import { cloneBody, type Body } from '../../../body/body.js';
import { BodyCompleter } from '../../../tracking/complete.js';
import { DEMO_DURATION } from '../../../body/demo-score.js';
import { demoBody } from '../../../body/demo.js';
import type { Recording } from '../../../body/recording.js';
import { sanitise } from '../../../tracking/sanitise.js';
import { InputError } from '../../../errors.js';

/** How many Bodies of a performance each chain is tried on. */
const SAMPLE_COUNT = 24;

export function demoSamples(): Body[] {
  return Array.from({ length: SAMPLE_COUNT }, (_, index) => demoBody(((index + 0.5) * DEMO_DURATION) / SAMPLE_COUNT));
}

/** Complete Bodies of a recording's first performer, spread evenly over the frames that hold anyone. */
export async function samplesOf(recording: Recording): Promise<Body[]> {
  let samples: Body[] = [];
  let [stride, seen] = [1, 0];
  for await (const { bodies } of recording.frames()) {
    if (bodies.length === 0 || seen++ % stride !== 0) continue;
    const body = cloneBody(bodies.find(({ id }) => id === samples.at(-1)?.id) ?? bodies[0]);
    sanitise(body, 0);
    new BodyCompleter().complete(body, 0);
    if (samples.push(body) < 2 * SAMPLE_COUNT) continue;
    samples = samples.filter((_sample, index) => index % 2 === 0);
    stride *= 2;
  }
  if (samples.length > 0) return samples;
  throw new InputError({ file: recording.name, cause: 'nobody is in it', remedy: 'Name a recording of a performer.' });
}
