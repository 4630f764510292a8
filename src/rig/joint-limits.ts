import type { MotionLimits } from '../math/limited-motion.js';
import type { Rig } from './rig.js';

/**
 * The values that a joint can take while it and the joints that mimic it all stay within their limits. A follower
 * whose limits would leave no room, as some URDFs have, is left out.
 */
export function freeRange(rig: Rig, joint: number): [lower: number, upper: number] {
  let { lower, upper } = rig.joints[joint];
  for (const follower of rig.joints) {
    if (follower.mimic?.leader !== joint || follower.mimic.multiplier === 0) continue;
    const { multiplier, offset } = follower.mimic;
    const ends = [(follower.lower - offset) / multiplier, (follower.upper - offset) / multiplier];
    const [least, most] = [Math.max(lower, Math.min(...ends)), Math.min(upper, Math.max(...ends))];
    if (least < most) [lower, upper] = [least, most];
  }
  return [lower, upper];
}

/** The limits of a joint, narrowed by those of the joints that mimic it. */
export function motionLimits(rig: Rig, joint: number): MotionLimits {
  const [lower, upper] = freeRange(rig, joint);
  let { velocity, acceleration = Infinity } = rig.joints[joint];
  for (const follower of rig.joints) {
    if (follower.mimic?.leader !== joint) continue;
    const gearing = Math.abs(follower.mimic.multiplier);
    velocity = Math.min(velocity, follower.velocity / gearing);
    acceleration = Math.min(acceleration, (follower.acceleration ?? Infinity) / gearing);
  }
  return { lower, upper, velocity, acceleration };
}
