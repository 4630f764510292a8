import type { Character } from '../rig/character.js';
import type { Channels } from '../rig/pose.js';
import { planSolver, type SolverPlan } from './solver/plan.js';
import { within, type Complain } from './complain.js';
import { planExamples, type ExamplesPlan } from './examples/plan.js';
import { planHands, planLoneHand, type HandPlan } from './hands/plan.js';
import { planHumanoid, type HumanoidPlan } from './humanoid/plan.js';
import type { Drive } from './mapper.js';
import { planRules, type RulePlan } from './rules/plan.js';
import { planRoot, type RootPlan } from './rules/root-rule.js';
import { hiddenNodes } from './solids/plan.js';
import type { Solid } from './solids/solid.js';
import type { Mapping } from './schema.js';

/** All that a Mapper needs, as plain data. Rules act last, so they override the other parts. */
export interface Plan {
  /** The mapping that gives this plan, with what was worked out filled in. */
  readonly mapping: Mapping;
  readonly humanoid?: HumanoidPlan;
  readonly solver?: SolverPlan;
  readonly hands: readonly HandPlan[];
  readonly rules: readonly RulePlan[];
  readonly examples?: ExamplesPlan;
  readonly root?: RootPlan;
  /** The shapes that were fitted to the character, and the nodes whose meshes are not shown. */
  readonly solids: readonly Solid[];
  readonly hidden: readonly number[];
  readonly channels: Channels;
  readonly drives: readonly Drive[];
}

/** Checks a mapping against a character, and works out what it leaves open. This is the slow part of mapping. */
export function planMapping(whole: Character, mapping: Mapping, complain: Complain): Plan {
  const body = { section: mapping.body ?? {}, complain: within(complain, 'body') };
  const hidden = hiddenNodes(whole, body.section, body.complain);
  const character = {
    ...whole,
    surface: whole.surface.filter(({ mesh }) => !hidden.includes(whole.rig.names.indexOf(mesh))),
  };
  if (mapping.humanoid && mapping.solver) complain(['solver'], 'both "humanoid" and "solver" are given', 'Keep one.');
  const isUnmapped = !mapping.humanoid && !mapping.solver && !mapping.rules;
  const loneHand = isUnmapped ? planLoneHand(character) : [];
  const open = isUnmapped && loneHand.length === 0;
  const humanoid = open || mapping.humanoid ? planHumanoid(character, mapping, complain) : undefined;
  const solver =
    (open && !humanoid) || mapping.solver
      ? planSolver(character, mapping.solver, within(complain, 'solver'), undefined, body)
      : undefined;
  const hands = solver ? planHands(character, solver.chains) : loneHand;
  const automatic = humanoid ?? solver;
  if (automatic && mapping.root) complain(['root'], '"root" is for a character that rules alone drive', 'Remove it.');
  const { rules, drives } = planRules(character.rig, mapping.rules ?? [], within(complain, 'rules'));
  const root = mapping.root && planRoot(character, mapping, drives, complain);
  const examples = mapping.examples && planExamples(character, mapping.examples, within(complain, 'examples'));
  const channels = automatic?.channels ?? { root: root !== undefined, rotations: [], translations: [] };
  return {
    mapping: solver ? { ...mapping, solver: solver.section } : mapping,
    humanoid,
    solver,
    hands,
    rules,
    examples,
    root,
    solids: (humanoid?.body ?? solver?.bulk ?? root?.legs?.bulk)?.solids ?? [],
    hidden,
    channels: { ...channels, rotations: [...new Set([...channels.rotations, ...(examples?.rotations ?? [])])] },
    drives: [...(automatic?.drives ?? []), ...hands.map(({ drive }) => drive), ...drives, ...(examples?.drives ?? [])],
  };
}
