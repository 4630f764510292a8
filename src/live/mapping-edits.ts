// Changes to a mapping that commands ask for, as the sections that they replace.
import { InputError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { measuresOf } from '../mapping/examples/measures.js';
import type { Plan } from '../mapping/plan.js';
import type { Mapping } from '../mapping/schema.js';
import { reassign, type Driver } from '../mapping/solver/section.js';
import { controlsOf } from '../rig/controls.js';
import { copyPose, createPose } from '../rig/pose.js';
import type { Stage } from './stage.js';

/** A plan's mapping, saying that it is a humanoid's if it is, so that adding a section does not end that. */
export function editableMapping({ mapping, humanoid }: Plan): Mapping {
  return humanoid ? { ...mapping, humanoid: mapping.humanoid ?? {} } : mapping;
}

/** The whole mapping with some sections replaced. A humanoid is driven by neither the solver nor `root`. */
export function changedMapping(plan: Plan, changes: Partial<Mapping>): Mapping {
  const { solver, root, ...rest } = editableMapping(plan);
  return { ...rest, ...(changes.humanoid ? {} : { solver, root }), ...changes };
}

export function taughtBy({ mapping, examples }: Plan): string[] {
  return mapping.examples?.joints?.map(String) ?? examples?.drives.flatMap(({ targets }) => targets) ?? [];
}

/** Makes one of the character's chains follow another part of the performer. */
export function withChainAssigned({ solver }: Plan, chain: string, follows: Driver): Partial<Mapping> {
  if (solver) return { solver: reassign(solver.section, chain, follows) };
  throw new InputError({ cause: "this character's mapping assigns no chains", remedy: 'Edit its file instead.' });
}

/** Takes an example now: the performer's pose means the character's. Returns what adds it to a mapping later. */
export function takeExample(stage: Stage): (plan: Plan) => Partial<Mapping> {
  const { character, plan } = stage.cast;
  const performer = stage.latest.performances.find(({ slot }) => stage.trackingOf(slot) === 'tracked');
  if (!performer) throw new InputError({ cause: 'no performer is in view', remedy: 'Step into view, and try again.' });
  const controls = controlsOf(character.rig, plan.channels);
  // The joints may still be on their way to the values that were set.
  const pose = copyPose(createPose(character.rig), performer.pose);
  for (const control of controls)
    if (stage.byHand.has(control.name)) control.write(pose, stage.byHand.get(control.name) ?? 0);
  const values = controls
    .map((control) => [control.name, Number(control.read(pose).toFixed(4))] as const)
    .filter(([, value]) => value !== 0);

  const isJoint = (name: string): boolean => character.rig.joints.some((joint) => joint.name === name);
  const setByHand = [...stage.byHand.keys()].map((name) => (isJoint(name) ? name : name.replace(/\.r[xyz]$/, '')));
  const example = { body: measuresOf(performer.body), values: Object.fromEntries(values) };
  return (later) => {
    const poses = [...(later.mapping.examples?.poses ?? []), example];
    if (poses.length > LIMITS.poseExamples)
      throw new InputError({ cause: `a mapping holds at most ${LIMITS.poseExamples} examples`, remedy: 'Remove one.' });
    return { examples: { joints: [...new Set([...taughtBy(later), ...setByHand])], poses } };
  };
}
