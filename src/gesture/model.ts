import { buildMovementModel, type MovementModel } from './movement-detector.js';
import type { HeldPose } from './pose-detector.js';
import { listGestures, NO_GESTURE, type Example, type GestureSet } from './set.js';
import { isIdle, isStill, poseOf } from './stillness.js';

/** What spotting needs of a set. Plain data, so a thread of its own can work it out, and spotters can share it. */
export interface SpottingModel {
  readonly movements: MovementModel | undefined;
  readonly poses: ReadonlyMap<string, readonly HeldPose[]>;
  /** Every name in the set. */
  readonly taught: readonly string[];
}

export function buildSpottingModel(set: GestureSet): SpottingModel {
  const taught = listGestures(set).map(({ name }) => name);
  const moving: Example[] = [];
  const poses = new Map<string, HeldPose[]>();
  for (const name of taught) {
    const own = set.examples.filter((example) => example.name === name && !isIdle(example));
    const still = own.filter(isStill);
    // A gesture is a pose or a movement, as most of its examples are. As both it would fire twice.
    if (name !== NO_GESTURE && 2 * still.length > own.length) poses.set(name, still.map(poseOf));
    else moving.push(...own.filter((example) => !still.includes(example)));
  }
  return {
    movements: moving.some(({ name }) => name !== NO_GESTURE) ? buildMovementModel(moving) : undefined,
    poses,
    taught,
  };
}
