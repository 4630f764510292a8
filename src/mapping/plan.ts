import type { Character } from '../rig/character.js';
import type { Channels } from '../rig/pose.js';
import { planSolver, type SolverPlan } from './solver/index.js';
import { within, type Complain } from './complain.js';
import { planHumanoid, type HumanoidPlan } from './humanoid/index.js';
import type { Drive } from './mapper.js';
import { planRules, type RulePlan } from './rules/plan.js';
import { planRoot, type RootPlan } from './rules/root-rule.js';
import type { Mapping } from './schema.js';

/** All that a Mapper needs, as plain data. Rules act last, so they override the other parts. */
export interface Plan {
  /** The mapping that gives this plan, with what was worked out filled in. */
  readonly mapping: Mapping;
  readonly humanoid?: HumanoidPlan;
  readonly solver?: SolverPlan;
  readonly rules: readonly RulePlan[];
  readonly root?: RootPlan;
  readonly channels: Channels;
  readonly drives: readonly Drive[];
}

/** Checks a mapping against a character, and works out what it leaves open. This is the slow part of mapping. */
export function planMapping(character: Character, mapping: Mapping, complain: Complain): Plan {
  if (mapping.humanoid && mapping.solver) complain(['solver'], 'both "humanoid" and "solver" are given', 'Keep one.');
  const open = !mapping.humanoid && !mapping.solver && !mapping.rules;
  const humanoid =
    open || mapping.humanoid ? planHumanoid(character, mapping.humanoid, within(complain, 'humanoid')) : undefined;
  const solver =
    (open && !humanoid) || mapping.solver
      ? planSolver(character, mapping.solver, within(complain, 'solver'))
      : undefined;
  const whole = humanoid ?? solver;
  if (whole && mapping.root) complain(['root'], '"root" is for a character that rules alone drive', 'Remove it.');
  const { rules, drives } = planRules(character.rig, mapping.rules ?? [], within(complain, 'rules'));
  const root = mapping.root && planRoot(character, mapping.root);
  return {
    mapping: solver ? { ...mapping, solver: solver.section } : mapping,
    humanoid,
    solver,
    rules,
    root,
    channels: whole?.channels ?? { root: root !== undefined, rotations: [], translations: [] },
    drives: [...(whole?.drives ?? []), ...drives],
  };
}
