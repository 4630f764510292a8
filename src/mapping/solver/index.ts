import type { Rig } from '../../rig/rig.js';
import type { Mapper, MapperOptions } from '../mapper.js';
import { SolverMapper } from './drive/solver-mapper.js';
import type { SolverPlan } from './plan.js';

export { planSolver, type SolverPlan } from './plan.js';
export { solverSection, type SolverSection } from './section.js';

export function createSolverMapper(rig: Rig, plan: SolverPlan, options: MapperOptions): Mapper {
  return new SolverMapper(rig, plan.anatomy, plan.assignments, plan.channels.rotations, options);
}
