// What each hand is near, on an adult's body of ellipsoids and capsules at the performer's size. Lengths are an
// adult's, in metres.
import { vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { JOINT } from '../body/joints.js';
import { unrotate } from '../math/rotations.js';
import { clamp, lerp, smoothstep } from '../math/scalars.js';
import { directionBetween, newVec3, UP } from '../math/vectors.js';
import type { BodyGeometry, LimbGeometry } from './geometry.js';

/** The parts that a hand can rest on. Each has a core: a line from hips to shoulders or hip to knee, or a point. */
export const REGIONS = ['trunk', 'head', 'left_thigh', 'right_thigh'] as const;
/** Half of each one's depth, width and height about its core. */
const GIRTHS = [newVec3(0.115, 0.155, 0.08), newVec3(0.105, 0.08, 0.115), newVec3(0.07, 0.07, 0.07)];
/** The middle of the head lies this far from between the shoulders, wherever a skeleton has its joint. */
const [HEAD_HEIGHT, HIGHEST_ABOVE_JOINT] = [0.22, 0.1];
/** The middle of the palm lies this far from the wrist. */
const PALM = 0.075;
/** The middle of a palm that is this near a surface, or the other palm, touches it. */
const [ON_SURFACE, ON_PALM] = [0.045, 0.075];
/** Beyond this gap a hand has nothing to do with a surface. */
const NEAR = 0.11;
/** An arm hangs, and does not touch the leg that it is beside, as its reach down the trunk goes through this range. */
const HANGING = [0.8, 0.92];

export class Nearness {
  /** From 0 when far to 1 when touching. */
  weight = 0;
  gap = 0;
  /** How far along the region's core, from 0 to 1, and the way out from there to the palm, in the chest's frame. */
  along = 0;
  readonly direction = newVec3();

  set(gap: number): void {
    this.gap = Math.max(0, gap);
    this.weight = 1 - smoothstep(0, NEAR, gap);
  }
}

class HandTouches {
  readonly palm = newVec3();
  readonly regions = REGIONS.map(() => new Nearness());
  readonly floor = new Nearness();
}

const isNear = ({ weight }: Nearness): boolean => weight > 0;

const [core, offset, local, head] = Array.from({ length: 4 }, () => newVec3());

function approach(
  out: Nearness,
  palm: ReadonlyVec3,
  from: ReadonlyVec3,
  to: ReadonlyVec3,
  frame: ReadonlyQuat,
  girth: ReadonlyVec3,
  size: number,
): void {
  vec3.subtract(core, to, from);
  vec3.subtract(offset, palm, from);
  out.along = clamp(vec3.dot(offset, core) / (vec3.sqrLen(core) + 1e-12), 0, 1);
  const distance = Math.sqrt(vec3.sqrLen(vec3.scaleAndAdd(offset, offset, core, -out.along))) + 1e-12;
  vec3.scale(out.direction, offset, 1 / distance);
  if (distance / size > girth[0] + girth[1] + NEAR) return out.set(NEAR);
  const radius = 1 / Math.sqrt(vec3.sqrLen(vec3.divide(local, unrotate(local, out.direction, frame), girth)) + 1e-12);
  out.set(distance / size - radius - ON_SURFACE);
}

/** Which of the performer's parts touch each other, and the floor. */
export class Touches {
  readonly hands = [new HandTouches(), new HandTouches()];
  /** Its direction is from the right palm to the left. */
  readonly together = new Nearness();

  /** `size` is the performer's against an adult. */
  update(body: Body, geometry: BodyGeometry, size: number, floor: number): void {
    const { joints } = body;
    const { hands, together } = this;
    const { position, rotation } = joints[JOINT.head];
    const rise = HEAD_HEIGHT * size - Math.sqrt(vec3.sqrDist(position, geometry.shoulders));
    vec3.scaleAndAdd(
      head,
      position,
      vec3.transformQuat(head, UP, rotation),
      clamp(rise, 0, HIGHEST_ABOVE_JOINT * size),
    );
    this.measureHand(hands[0], geometry.limbs.left_arm, body, geometry, size, floor);
    this.measureHand(hands[1], geometry.limbs.right_arm, body, geometry, size, floor);
    together.set(Math.sqrt(vec3.sqrDist(hands[0].palm, hands[1].palm)) / size - ON_PALM);
    if (joints[JOINT.left_wrist].confidence * joints[JOINT.right_wrist].confidence === 0) together.weight = 0;
    // Palms that a tracker merges have no direction of their own, so the forearms give it.
    directionBetween(offset, joints[JOINT.right_elbow].position, joints[JOINT.left_elbow].position);
    vec3.scaleAndAdd(offset, vec3.subtract(local, hands[0].palm, hands[1].palm), offset, ON_SURFACE * size);
    unrotate(together.direction, vec3.normalize(offset, offset), geometry.chest);
  }

  isAnyNear(): boolean {
    return (
      this.together.weight > 0 || this.hands.some(({ floor, regions }) => floor.weight > 0 || regions.some(isNear))
    );
  }

  private measureHand(
    { palm, regions, floor: onFloor }: HandTouches,
    arm: LimbGeometry,
    { joints }: Body,
    { hips, shoulders, chest }: BodyGeometry,
    size: number,
    floor: number,
  ): void {
    const wrist = joints[arm.first + 2].position;
    vec3.scaleAndAdd(palm, wrist, directionBetween(palm, wrist, joints[arm.first + 3].position), PALM * size);
    approach(regions[0], palm, hips, shoulders, chest, GIRTHS[0], size);
    approach(regions[1], palm, head, head, joints[JOINT.head].rotation, GIRTHS[1], size);
    for (let side = 0; side < 2; side++) {
      const hip = side === 0 ? JOINT.left_hip : JOINT.right_hip;
      approach(regions[2 + side], palm, joints[hip].position, joints[hip + 1].position, chest, GIRTHS[2], size);
    }
    const hanging = smoothstep(HANGING[0], HANGING[1], vec3.dot(arm.reach, directionBetween(core, shoulders, hips)));
    for (const region of regions) {
      region.weight = lerp(region.weight, 0, hanging);
      if (region.weight > 0) unrotate(region.direction, region.direction, chest);
    }
    onFloor.set((Math.min(palm[2], wrist[2]) - floor) / size - ON_SURFACE);
  }
}
