import { z } from 'zod';
import { InputError } from '../../errors.js';
import type { Character } from '../../rig/character.js';
import type { HumanBones } from '../../rig/human-bones.js';
import type { Channels } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { Drive, Mapper, MapperOptions } from '../mapper.js';
import type { Complain } from '../complain.js';

/** The `humanoid` section of a mapping file. */
export const humanoidSection = z.strictObject({});
export type HumanoidSection = z.infer<typeof humanoidSection>;

export interface HumanoidPlan {
  readonly bones: HumanBones;
  readonly channels: Channels;
  readonly drives: readonly Drive[];
}

/** Undefined if there is no section and the character is not a humanoid made of free bones. */
export function planHumanoid(
  _character: Character,
  _section: HumanoidSection | undefined,
  _complain: Complain,
): HumanoidPlan | undefined {
  return undefined;
}

export function createHumanoidMapper(_rig: Rig, _plan: HumanoidPlan, _options: MapperOptions): Mapper {
  throw new InputError({ cause: 'humanoid mapping is not supported yet' });
}
