import { demoBody } from '../body/demo.js';
import { toJointState } from '../protocol/joint-state.js';
import { checkSkeletonMessage, fromSkeletonMessage, toSkeletonMessage } from '../protocol/skeleton.js';
import type { Cast } from './events.js';
import { Pipeline, type PipelineOptions } from './pipeline.js';

const POSES = 30;
const MILLISECONDS = 200;

/** Runs the code of a live frame until V8 has compiled it, so that a show's first seconds are as quick as the rest. */
export function warmUp(cast: Cast, { raw }: Pick<PipelineOptions, 'raw'>): void {
  const pipeline = new Pipeline(cast, { kind: 'tracker', raw });
  const texts = Array.from({ length: POSES }, (_, index) => {
    const body = demoBody(5 + index / 60);
    for (const joint of body.joints) joint.hasRotation = index % 2 === 0;
    return JSON.stringify(toSkeletonMessage({ time: 0.5, bodies: [body] }));
  });
  const end = performance.now() + MILLISECONDS;
  for (let index = 0; performance.now() < end; index++) {
    const message = checkSkeletonMessage(JSON.parse(texts[index % POSES]));
    const [{ pose }] = pipeline.process(fromSkeletonMessage({ ...message, time: index / 60 }));
    toJointState(index / 60, cast.character.rig, cast.plan.channels, pose);
  }
}
