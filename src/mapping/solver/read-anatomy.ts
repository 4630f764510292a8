import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { suggestName } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import type { Complain } from '../complain.js';
import { legsOf, understand, type Anatomy } from '../../recognise/creature/anatomy.js';
import type { FileAxis, SolverSection } from './section.js';

/** One of a file's own axes, in the world of its Rig at rest. */
export function directionOf({ rig }: Character, axis: FileAxis): ReadonlyVec3 {
  const direction = newVec3();
  direction['xyz'.indexOf(axis[1])] = axis.startsWith('+') ? 1 : -1;
  return vec3.transformQuat(direction, direction, rig.basis.rotation);
}

/** Understands a character, with whatever a mapping says of it in place of what would be worked out. */
export function readAnatomy(character: Character, section: SolverSection, complain: Complain): Anatomy {
  const { up, forward } = section;
  if (up && forward && up[1] === forward[1])
    complain(['forward'], '"up" and "forward" lie along one axis', 'Change one.');
  const limit = (count: number, most: number): void => {
    if (count <= most) return;
    const cause = `the character has ${count} degrees of freedom, over the solver's limit of ${most}`;
    complain([], cause, 'Drive it with rules, or fix some of its joints.');
  };
  limit(character.rig.joints.length + 3 * character.bones.length, LIMITS.solverAxesInAll);
  const anatomy = understand(character, {
    up: up && directionOf(character, up),
    forward: forward && directionOf(character, forward),
  });
  limit(anatomy.limbs.flatMap((limb) => limb.variables).length, LIMITS.solverAxes);
  if (section.base === 'free' && legsOf(anatomy).length === 0) {
    complain(['base'], 'the character has no legs to walk on', 'Use "wheeled" or "fixed", or correct "up".');
  }

  const { axes } = anatomy.linkage;
  const names = axes.map(({ joint, leader }, axis) =>
    leader === axis ? character.rig.joints[joint]?.name : undefined,
  );
  for (const [name, value] of Object.entries(section.rest ?? {})) {
    const axis = names.indexOf(name);
    if (axis < 0) {
      const valid = names.filter((other) => other !== undefined);
      complain(['rest', name], `the character has no joint "${name}" that moves by itself`, suggestName(name, valid));
    }
    const { lower, upper } = axes[axis];
    if (value < lower || value > upper) {
      const [least, most] = [Math.ceil(lower * 1000) / 1000, Math.floor(upper * 1000) / 1000];
      complain(['rest', name], `joint "${name}" cannot rest at ${value}`, `Give a value from ${least} to ${most}.`);
    }
    anatomy.rest[axis] = value;
  }
  return { ...anatomy, base: section.base ?? anatomy.base };
}
