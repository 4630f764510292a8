import { buildMovementModel, type MovementModel } from './movement-detector.js';
import type { HeldPose } from './pose-detector.js';
import { listGestures, NO_GESTURE, type Example, type GestureSet } from './set.js';
import { isIdle, isStill, poseOf } from './stillness.js';

/** What spotting needs of a set. */
export interface SpottingModel {
  readonly movements: MovementModel | undefined;
  readonly poses: ReadonlyMap<string, readonly HeldPose[]>;
}

const models = new WeakMap<GestureSet, SpottingModel>();

/** Worked out once for a set, and shared by its spotters. */
export function spottingModelOf(set: GestureSet): SpottingModel {
  let model = models.get(set);
  if (!model) models.set(set, (model = buildModel(set)));
  return model;
}

function buildModel(set: GestureSet): SpottingModel {
  const moving: Example[] = [];
  const poses = new Map<string, HeldPose[]>();
  for (const { name } of listGestures(set)) {
    const own = set.examples.filter((example) => example.name === name && !isIdle(example));
    const still = own.filter(isStill);
    // A gesture is a pose or a movement, as most of its examples are. As both it would fire twice.
    if (name !== NO_GESTURE && 2 * still.length > own.length) poses.set(name, still.map(poseOf));
    else moving.push(...own.filter((example) => !still.includes(example)));
  }
  return { movements: moving.some(({ name }) => name !== NO_GESTURE) ? buildMovementModel(moving) : undefined, poses };
}
