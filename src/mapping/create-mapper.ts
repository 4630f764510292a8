import { AT_EASE, poseFigure } from '../body/figure.js';
import { copyWeights } from '../rig/pose.js';
import type { Rig } from '../rig/rig.js';
import { createSolverMapper } from './solver/index.js';
import { createHumanoidMapper } from './humanoid/index.js';
import { JointGuard } from './joint-guard.js';
import type { Mapper, MapperOptions } from './mapper.js';
import type { Plan } from './plan.js';
import { AngleRuleMapper } from './rules/angle-rule.js';
import { RootRuleMapper } from './rules/root-rule.js';
import { RotationRuleMapper } from './rules/rotation-rule.js';

/** The Mapper for one performer. Its neutral pose is an average adult's, at ease, until `setNeutral` gives theirs. */
export function createMapper(rig: Rig, plan: Plan, options: MapperOptions): Required<Mapper> {
  const parts: Mapper[] = [
    ...(plan.humanoid ? [createHumanoidMapper(rig, plan.humanoid, options)] : []),
    ...(plan.solver ? [createSolverMapper(rig, plan.solver, options)] : []),
    ...plan.rules.map((rule) => (rule.kind === 'angle' ? new AngleRuleMapper(rule) : new RotationRuleMapper(rule))),
    new JointGuard(rig, plan.channels, options),
    // After the guard, so that the joints that are published are the ones that rest on the floor.
    ...(plan.root ? [new RootRuleMapper(rig, plan.root)] : []),
  ];
  const mapper: Required<Mapper> = {
    map(out, body, step) {
      for (const part of parts) part.map(out, body, step);
      copyWeights(out.expressions, body.expressions);
    },
    reset: () => parts.forEach((part) => part.reset()),
    setNeutral: (neutral) => parts.forEach((part) => part.setNeutral?.(neutral)),
  };
  mapper.setNeutral(poseFigure(AT_EASE));
  return mapper;
}
