import { quat, vec3 } from 'gl-matrix';
import { newQuat, relativeRotation, unrotate } from '../../../math/rotations.js';
import { newVec3 } from '../../../math/vectors.js';
import { endOf, type Anatomy, type Limb } from '../../../recognise/creature/anatomy.js';
import { Frames } from '../../../ik/frames.js';
import type { Term } from '../../../ik/term.js';
import type { BodyGeometry } from '../../../tracking/geometry.js';

/** Turns measures of the performer into targets for one part of the character. */
export interface Aim {
  readonly terms: readonly Term[];
  /** Sets the targets and weights for this frame. `isFirst` means that no earlier frame counts. */
  aim(frames: Frames, isFirst: boolean): void;
  /** Sees what the solver made of them. */
  settle?(frames: Frames): void;
}

/** What every Aim reads. */
export interface Scene {
  readonly anatomy: Anatomy;
  readonly performer: BodyGeometry;
  /** The same performer, standing at ease. */
  readonly neutral: BodyGeometry;
  /** From −1 to 1, as one diagonal pair of a walking character's legs swings or the other. Its back and tail go along. */
  sway: number;
}

/** Where a limb's tip is at rest and how its last frame is turned, both in the frame that the limb hangs from. */
export function restOf({ linkage, rest }: Anatomy, limb: Limb): { tip: vec3; rotation: quat } {
  const frames = new Frames(linkage, rest);
  const parent = frames.rotationOf(newQuat(), limb.parent);
  const root = frames.locate(newVec3(), { frame: limb.parent, at: limb.root });
  const tip = vec3.subtract(newVec3(), frames.locate(newVec3(), { frame: endOf(limb), at: limb.tip }), root);
  return {
    tip: vec3.add(tip, unrotate(tip, tip, parent), limb.root),
    rotation: relativeRotation(newQuat(), parent, frames.rotationOf(newQuat(), endOf(limb))),
  };
}
