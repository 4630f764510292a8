import type { Body } from '../../body/body.js';
import { suggestName } from '../../errors.js';
import type { Character } from '../../rig/character.js';
import type { Rig } from '../../rig/rig.js';
import { within, type Complain } from '../complain.js';
import type { Drive } from '../mapper.js';
import type { Anatomy, Limb } from '../../recognise/creature/anatomy.js';
import { canCopy, costTable, fitOf, type Fit } from './assign/cost.js';
import { cheapestAssignment, totalCost, type CostTable } from './assign/search.js';
import { demoSamples } from './assign/samples.js';
import type { Assignment } from './drive/aims.js';
import type { Driving } from './drive/solver-mapper.js';
import { planBulk } from './bulk-plan.js';
import type { BodySection } from '../solids/schema.js';
import { labelsOf } from './labels.js';
import { readAnatomy } from './read-anatomy.js';
import {
  BODY_PARTS,
  DRIVERS,
  type BodyPart,
  type ChainChoice,
  type ChainEntry,
  type SolverSection,
} from './section.js';

export interface SolverPlan extends Driving {
  /** The section that gives this plan, with every choice filled in. */
  readonly section: SolverSection;
  readonly drives: readonly Drive[];
  /** In the order of `anatomy.limbs`, as are `fits` and the rows of `costs`. */
  readonly chains: readonly ChainChoice[];
  /** Why each chain's driver suits it. None for an idle chain. */
  readonly fits: readonly (Fit | undefined)[];
  /** What every choice would cost, and what these cost in all. */
  readonly costs: CostTable;
  readonly cost: number;
}

function namesOf(rig: Rig, { linkage }: Anatomy, limb: Limb): string[] {
  const axes = limb.variables.map((axis) => linkage.axes[axis]);
  return [...new Set(axes.map(({ joint, node }) => (joint < 0 ? rig.names[node] : rig.joints[joint].name)))];
}

function bodyJointsOf(part: BodyPart): string[] {
  if (part === 'trunk') return ['pelvis', 'torso', 'chest'];
  if (part === 'head') return ['neck', 'head'];
  const [side, kind] = part.split('_');
  return (kind === 'arm' ? ['shoulder', 'elbow', 'wrist'] : ['hip', 'knee', 'ankle']).map(
    (joint) => `${side}_${joint}`,
  );
}

/** For each chain, what the section says of it. */
function matchEntries(
  anatomy: Anatomy,
  ids: readonly string[],
  entries: readonly ChainEntry[],
  complain: Complain,
): (ChainEntry | undefined)[] {
  const matched = ids.map((): ChainEntry | undefined => undefined);
  entries.forEach((entry, index) => {
    const { follows, style, gain } = entry;
    const id = String(entry.chain);
    const chain = ids.indexOf(id);
    if (chain < 0) complain([index, 'chain'], `no chain of the character starts at "${id}"`, suggestName(id, ids));
    if (matched[chain]) complain([index, 'chain'], `chain "${id}" is listed twice`, 'Keep one.');
    if (style === 'copy' && follows !== 'none' && !canCopy(anatomy, anatomy.limbs[chain], follows)) {
      complain(
        [index, 'style'],
        `chain "${id}" is not built to copy the ${follows.replace('_', ' ')}`,
        'Use "relative".',
      );
    }
    if (style === 'copy' && gain !== undefined) {
      complain([index, 'gain'], '"gain" has no effect on a chain that copies', 'Remove it, or use "style: relative".');
    }
    matched[chain] = gain === undefined ? entry : { ...entry, style: 'relative' };
  });
  return matched;
}

/** Works out whatever the section leaves open. `samples` are complete Bodies of the motion to choose for. */
export function planSolver(
  character: Character,
  section: SolverSection | undefined = {},
  complain: Complain,
  samples: readonly Body[] = demoSamples(),
  body: { readonly section: BodySection; readonly complain: Complain } = { section: {}, complain },
): SolverPlan {
  const anatomy = readAnatomy(character, section, complain);
  const { limbs, base, linkage } = anatomy;
  if (limbs.length === 0 && base === 'fixed') {
    const { length } = character.rig.joints;
    const [cause, remedy] =
      length > 0
        ? [`, as each of its ${length} joints has a range of zero`, 'Give them lower and upper limits that differ.']
        : ['', 'Give it a joint that is not fixed, or a bone.'];
    complain([], `the character has nothing that can move${cause}`, remedy);
  }
  const joints = limbs.map((limb) => namesOf(character.rig, anatomy, limb));
  const ids = joints.map(([first]) => first);
  const given = matchEntries(anatomy, ids, section.chains ?? [], within(complain, 'chains'));

  const allFits = given.map((entry, chain) =>
    BODY_PARTS.map((part) => fitOf(anatomy, chain, part, samples, entry?.follows === part ? entry.style : undefined)),
  );
  const costs = costTable(anatomy, allFits, samples);
  const isAllowed = (chain: number, driver: number): boolean =>
    (given[chain]?.follows ?? DRIVERS[driver]) === DRIVERS[driver];
  const pairs = costs.pairs.map((row, chain) =>
    row.map((cost, driver) => (isAllowed(chain, driver) ? cost : Infinity)),
  );
  const drivers = cheapestAssignment({ ...costs, pairs });
  const fits = drivers.map((driver, chain) => allFits[chain].at(driver));

  const labels = labelsOf(anatomy);
  const chains = drivers.map((driver, chain): ChainChoice => {
    const row = costs.pairs[chain];
    const options = [...row.keys()].sort((a, b) => row[a] - row[b]).map((option) => DRIVERS[option]);
    const style = fits[chain]?.style ?? 'relative';
    return { id: ids[chain], label: labels[chain], joints: joints[chain], follows: DRIVERS[driver], style, options };
  });
  const assignments = chains.flatMap(({ follows, style }, limb): Assignment[] =>
    follows === 'none' ? [] : [{ limb, part: follows, style, gain: given[limb]?.gain ?? 1 }],
  );
  const entries = chains.map(({ id, follows, style }, chain): ChainEntry => {
    const gain = given[chain]?.gain;
    return { chain: id, follows, ...(follows !== 'none' && { style }), ...(gain !== undefined && { gain }) };
  });
  const copying = assignments.flatMap(({ limb, style }) => (style === 'copy' ? limb : []));
  const driven = assignments.flatMap(({ limb }) => limbs[limb].axes.map((axis) => linkage.axes[axis]));
  const rotations = [...new Set(driven.filter((axis) => axis.joint < 0).map((axis) => axis.node))].sort(
    (a, b) => a - b,
  );
  return {
    section: { ...section, base, chains: entries },
    channels: { root: base !== 'fixed', rotations, translations: [] },
    drives: assignments.map(({ limb, part }) => ({
      measure: part.replace('_', ' '),
      bodyJoints: bodyJointsOf(part),
      targets: joints[limb],
    })),
    chains,
    anatomy,
    assignments,
    bulk: planBulk(character, anatomy, copying, body.section, body.complain),
    fits,
    costs,
    cost: totalCost(costs, drivers),
  };
}
