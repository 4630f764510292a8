import { z } from 'zod';
import { InputError } from '../../errors.js';
import type { Character } from '../../rig/character.js';
import type { Channels } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { Drive, Mapper, MapperOptions } from '../mapper.js';
import type { Complain } from '../complain.js';

/** The `solver` section of a mapping file. */
export const solverSection = z.strictObject({});
export type SolverSection = z.infer<typeof solverSection>;

export interface SolverPlan {
  /** The section that gives this plan, with every choice filled in. */
  readonly section: SolverSection;
  readonly channels: Channels;
  readonly drives: readonly Drive[];
}

/** With no section, the assignment is worked out. */
export function planSolver(character: Character, _section: SolverSection | undefined, _complain: Complain): SolverPlan {
  throw new InputError({ file: character.name, cause: 'it has no mapping', remedy: 'Name one with --mapping.' });
}

export function createSolverMapper(_rig: Rig, _plan: SolverPlan, _options: MapperOptions): Mapper {
  throw new InputError({ cause: 'the solver is not supported yet' });
}
