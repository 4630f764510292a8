// Six performers on a humanoid robot, each at another moment of the demo.
import { DEMO_DURATION } from '../src/body/demo-score.js';
import { demoBody } from '../src/body/demo.js';
import { toSkeletonMessage } from '../src/protocol/skeleton.js';
import { sharedOrSkip } from './report.js';
import { RATE } from './round-trip.js';

export const PERFORMERS = 6;
export const ROBOT = sharedOrSkip('data/characters/urdf/unitree/g1_29dof_rev_1_0.urdf');

export const CROWD_ARGUMENTS = ['--character', ROBOT, '--performers', String(PERFORMERS)];

export function crowdFrames(seconds: number) {
  return Array.from({ length: seconds * RATE }, (_, index) => {
    const time = index / RATE;
    const bodies = Array.from({ length: PERFORMERS }, (_body, slot) => ({
      ...demoBody((time + 3 * slot) % DEMO_DURATION),
      id: String(slot + 1),
    }));
    return { frame: { time, bodies }, message: JSON.stringify(toSkeletonMessage({ time, bodies })) };
  });
}
