import { setTimeout as sleep } from 'node:timers/promises';
import { demoBody } from '../body/demo.js';
import { toJointState } from '../protocol/joint-state.js';
import { checkSkeletonMessage, fromSkeletonMessage, toSkeletonMessage } from '../protocol/skeleton.js';
import type { Cast } from '../pipeline/cast.js';
import { Stage, type StageOptions } from './stage.js';

const RATE = 60;
/** Standing for long enough to calibrate, and then hurrying through the demo. */
const [STANDING, POSES] = [80, 250];
const FRAMES = 6000;
/** It works for one millisecond at a time, and then rests for this many. */
const REST = 2;

/**
 * Runs the code of a live frame until V8 has compiled it, so that a show's first minutes are as quick as the rest. That
 * takes some seconds, between the real frames.
 */
export async function warmUp(cast: Cast, { raw }: Pick<StageOptions, 'raw'>): Promise<void> {
  const stage = new Stage(cast, { kind: 'tracker', raw });
  stage.on('frame', ({ time, performances }) =>
    toJointState(time, cast.character.rig, cast.plan.channels, performances[0].pose),
  );
  // Every branch that real frames take must be taken here, or the first of them would throw the compiled code away.
  const texts: string[] = [];
  const textOf = (index: number): string => {
    const body = demoBody(index < STANDING ? index / RATE : (index - STANDING) / 8);
    body.joints.forEach((joint, place) => {
      joint.hasRotation = index % 2 === 0;
      if (index > 0.8 * POSES && (index + place) % 5 === 0) joint.confidence = place % 2 === 0 ? 0 : 0.5;
    });
    return JSON.stringify(toSkeletonMessage({ time: 0.5, bodies: [body] }));
  };
  for (let index = 0, due = 0; index < FRAMES; index++) {
    if (performance.now() > due) {
      await sleep(REST, undefined, { ref: false });
      due = performance.now() + 1;
    }
    if (index % (4 * POSES) === 0) stage.changeSource('tracker');
    const message = checkSkeletonMessage(JSON.parse((texts[index % POSES] ??= textOf(index))));
    message.time = index / RATE;
    stage.perform(fromSkeletonMessage(message), { live: true });
  }
  stage.close();
}
