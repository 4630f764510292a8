import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { best } from '../../math/lists.js';
import { unrotate } from '../../math/rotations.js';
import { FORWARD, newVec3, UP } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { legsOf } from '../../recognise/creature/anatomy.js';
import { FIT_TERMS } from './assign/cost.js';
import type { SolverPlan } from './plan.js';
import { directionOf } from './read-anatomy.js';
import { BODY_PARTS, DRIVERS, FILE_AXES } from './section.js';

function table(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0].map((_cell, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}

/** What was found in a character and why each chain has its driver, as lines of text. */
export function explainSolver(character: Character, plan: SolverPlan): string[] {
  const { anatomy, chains, fits, costs } = plan;
  const nameOf = (direction: ReadonlyVec3): string => {
    const inFile = unrotate(newVec3(), direction, anatomy.turn);
    return best(FILE_AXES, (axis) => vec3.dot(directionOf(character, axis), inFile)) ?? '';
  };
  const stance = {
    free: `walks on ${legsOf(anatomy).length} legs`,
    wheeled: 'rolls over the floor',
    fixed: 'has a fixed base',
  }[anatomy.base];
  const rows = chains.map(({ id, label, follows, style, options }, chain) => {
    const fit = fits[chain];
    const costOf = (driver: (typeof DRIVERS)[number]): string => costs.pairs[chain][DRIVERS.indexOf(driver)].toFixed(2);
    const rival = options.find((option) => option !== follows) ?? 'none';
    const terms = FIT_TERMS.map((term) => fit?.[term].toFixed(2) ?? '');
    return [label, id, follows, fit ? style : '', ...terms, costOf(follows), `${rival} ${costOf(rival)}`];
  });
  const unused = BODY_PARTS.filter((part) => chains.every((chain) => chain.follows !== part));
  return [
    `${character.name} faces ${nameOf(FORWARD)} with ${nameOf(UP)} up, and ${stance}.`,
    '',
    ...table([['chain', 'starts at', 'follows', 'style', ...FIT_TERMS, 'cost', 'best other'], ...rows]),
    '',
    ...(unused.length > 0 ? [`Driving nothing: ${unused.join(', ')}.`] : []),
    `Total cost ${plan.cost.toFixed(2)}, with what is added for unused and shared parts. Lower is better.`,
  ];
}
