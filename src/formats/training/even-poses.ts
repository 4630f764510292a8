// Training files have a rate and no times, so a tracker's uneven frames are moved to even ones, as many as before.
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { clamp } from '../../math/scalars.js';
import { DEFAULT_FPS } from '../../body/recording.js';
import { copyPose, createPose, interpolatePoses, type Pose } from '../../rig/pose.js';
import type { Motion, MotionWriter } from '../motion-writer.js';
import { namesIn, ownOrder, type Order } from './order.js';

/** A rate within this share of a whole number is that number: BVH gives 120 frames a second as 0.008333 s. */
const WHOLE_RATE = 2e-4;
/** A frame within this share of a step from its even time is taken as it is. */
const ON_TIME = 0.01;

export function rateOfMotion({ frameCount, duration }: Motion): number {
  if (duration === 0) return DEFAULT_FPS;
  const rate = (frameCount - 1) / duration;
  return Math.abs(rate - Math.round(rate)) < WHOLE_RATE * rate ? Math.round(rate) : rate;
}

/** A writer that calls `take` for each of the motion's frames, at even times, and then `finish`. */
export function evenWriter(
  { character: { rig }, frameCount, duration }: Motion,
  take: (pose: Pose, frame: number) => Promise<void> | void,
  finish: () => Promise<void> | void,
): MotionWriter {
  const step = duration / Math.max(1, frameCount - 1);
  const [last, between] = [createPose(rig), createPose(rig)];
  let [frame, lastTime] = [0, 0];
  return {
    async write(time, pose) {
      for (; frame < frameCount && (frame - ON_TIME) * step <= time; frame++) {
        const isOnTime = frame === 0 || time <= (frame + ON_TIME) * step;
        const share = clamp((frame * step - lastTime) / (time - lastTime), 0, 1);
        await take(isOnTime ? pose : interpolatePoses(between, rig, last, pose, share), frame);
      }
      copyPose(last, pose);
      lastTime = time;
    },
    async finish() {
      for (; frame < frameCount; frame++) await take(last, frame);
      await finish();
    },
  };
}

/** The order for a format that holds a root and joints, and no names. It is told to the user, who must match it. */
export function namelessOrder(motion: Motion, format: string): Order {
  const { file, character, channels, order = ownOrder(character), inform } = motion;
  if (character.rig.joints.length === 0 || channels.rotations.length > 0) {
    const cause = `${format} holds only hinges and sliders, and ${character.name} turns by bones or ball joints`;
    throw new InputError({ file, cause, remedy: 'Name a robot as the --character, or write a .npz.' });
  }
  inform?.(`The joints are in this order: ${namesIn(character, order).joints.join(', ')}`);
  return order;
}

/** For the formats that are built in memory. */
export function refuseTooLarge({ file, frameCount }: Motion, bytesPerFrame: number): void {
  if (frameCount * bytesPerFrame <= LIMITS.wholeFileBytes) return;
  const cause = `its ${frameCount} frames would pass the limit of ${LIMITS.wholeFileBytes >> 20} MiB`;
  throw new InputError({ file, cause, remedy: 'Lower the rate with --resample, or cut it with --start and --end.' });
}
