import type { Rig } from '../rig/rig.js';
import type { Measures } from '../tracking/measures.js';
import { ExamplesMapper } from './examples/mapper.js';
import { HandMapper } from './hands/mapper.js';
import { HumanoidMapper } from './humanoid/mapper.js';
import type { Mapper, MapperOptions } from './mapper.js';
import type { Plan } from './plan.js';
import { AngleRuleMapper } from './rules/angle-rule.js';
import { RootRuleMapper } from './rules/root-rule.js';
import { RotationRuleMapper } from './rules/rotation-rule.js';
import { SolverMapper } from './solver/drive/solver-mapper.js';

/** The Mappers of one copy of a character, in the order in which they act. A later one overrides an earlier one. */
export function createMappers(rig: Rig, plan: Plan, measures: Measures, options: MapperOptions): Mapper[] {
  const { humanoid, solver, hands, rules, examples, root } = plan;
  return [
    humanoid && new HumanoidMapper(rig, humanoid, measures),
    solver && new SolverMapper(rig, solver, measures, options),
    ...hands.map((hand) => new HandMapper(rig, hand, measures)),
    ...rules.map((rule) =>
      rule.kind === 'angle' ? new AngleRuleMapper(rule, measures) : new RotationRuleMapper(rule, measures),
    ),
    root &&
      (root.legs && !options.raw
        ? new SolverMapper(rig, root.legs, measures, options, root)
        : new RootRuleMapper(root, measures)),
    examples && new ExamplesMapper(rig, examples, measures),
  ].filter((mapper) => mapper !== undefined);
}
