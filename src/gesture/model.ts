import { vec3 } from 'gl-matrix';
import { newVec3 } from '../math/vectors.js';
import { countOf, moves } from './movement.js';
import { buildMovementModel, type MovementModel } from './movement-detector.js';
import { excessOver, type HeldPose } from './pose-detector.js';
import { PART, POSTURE_AT_EASE, POSTURE_WIDTH } from './posture.js';
import { NO_GESTURE, type Example, type GestureSet } from './set.js';

/** What spotting needs of a set. An example that moves teaches a movement, and one that is still a pose to hold. */
export interface SpottingModel {
  readonly movements: MovementModel | undefined;
  readonly poses: ReadonlyMap<string, readonly HeldPose[]>;
}

/** Degrees that each bone of a taught pose may be off. */
const POSE_TOLERANCE = 25;

const models = new WeakMap<GestureSet, SpottingModel>();

/** Worked out once for a set, and shared by its spotters. */
export function spottingModelOf(set: GestureSet): SpottingModel {
  let model = models.get(set);
  if (!model) models.set(set, (model = buildModel(set)));
  return model;
}

/** Whether an example shows someone who only stands there. It is never spotted. */
export function isIdle(example: Example): boolean {
  return !moves(example.postures) && excessOver(poseOf(example), POSTURE_AT_EASE) < POSE_TOLERANCE / 2;
}

function buildModel({ examples }: GestureSet): SpottingModel {
  const moving = examples.filter(({ postures }) => moves(postures));
  const poses = new Map<string, HeldPose[]>();
  for (const example of examples) {
    if (example.name === NO_GESTURE || moves(example.postures) || isIdle(example)) continue;
    poses.set(example.name, [...(poses.get(example.name) ?? []), poseOf(example)]);
  }
  return { movements: moving.some(({ name }) => name !== NO_GESTURE) ? buildMovementModel(moving) : undefined, poses };
}

function poseOf({ postures }: Example): HeldPose {
  const middle = Math.floor(countOf(postures) / 2) * POSTURE_WIDTH;
  return Array.from({ length: PART.rise / 3 }, (_, bone) => ({
    part: 3 * bone,
    direction: vec3.normalize(newVec3(), postures.subarray(middle + 3 * bone)),
    tolerance: POSE_TOLERANCE,
  }));
}
