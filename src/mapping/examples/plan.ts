import { suggestName } from '../../errors.js';
import { least, most } from '../../math/lists.js';
import { DEGREE } from '../../math/scalars.js';
import type { Character } from '../../rig/character.js';
import type { Complain } from '../complain.js';
import type { Drive } from '../mapper.js';
import { MEASURES, rowOf } from './measures.js';
import { fitterFor, lessonOf, PARTS, type Fit, type Lesson } from './regression.js';
import type { ExamplesSection } from './schema.js';

/** Two examples contradict each other if a value differs by more than this, plus so many times the performer's poses. */
const TOLERATED = 5 * DEGREE;
const STEEPEST = 12;
/** A value that differs by less than this among the examples is not changed by them. */
const UNCHANGED = 1e-3;
const BONE_AXES = ['rx', 'ry', 'rz'];

/** A value stays within the examples' `lowest` and `highest`, and a little beyond. */
export interface Output extends Fit {
  readonly lowest: number;
  readonly highest: number;
}

export interface ExamplesPlan extends Lesson {
  readonly joints: readonly { readonly joint: number; readonly output: Output }[];
  /** The outputs are a rotation vector from rest. */
  readonly bones: readonly { readonly node: number; readonly outputs: readonly Output[] }[];
  /** The bones that the section names. They can be set by hand even before there is an example. */
  readonly rotations: readonly number[];
  readonly drives: readonly Drive[];
}

/** Between two such examples the character would jump. `columns` hold each taught value in each example. */
function refuseContradictions(rows: readonly Float64Array[], columns: readonly number[][], complain: Complain): void {
  rows.forEach((row, index) => {
    const twin = rows.slice(0, index).findIndex((other, earlier) => {
      const apart = most([...row].map((value, at) => Math.abs(value - other[at])));
      return columns.some((column) => Math.abs(column[index] - column[earlier]) > TOLERATED + STEEPEST * apart);
    });
    if (twin < 0) return;
    const cause = `in example ${index + 1} the performer stands as in example ${twin + 1}, but the character does not`;
    complain(['poses', index], cause, 'Strike another pose, or remove the earlier example.');
  });
}

/** Checks examples against a character, and learns from them. */
export function planExamples({ rig, bones }: Character, section: ExamplesSection, complain: Complain): ExamplesPlan {
  const { poses } = section;
  const targets = [
    ...rig.joints.flatMap(({ name, mimic }, joint) => (mimic ? [] : [{ name, joint, node: -1, values: [name] }])),
    ...bones.map((node) => {
      const name = rig.names[node];
      return { name, joint: -1, node, values: BONE_AXES.map((axis) => `${name}.${axis}`) };
    }),
  ];
  const refuseUnknown = (path: PropertyKey[], name: string, known: string[]): void => {
    if (!known.includes(name)) complain(path, `the character has no joint "${name}" to set`, suggestName(name, known));
  };
  const [names, valueNames] = [targets.map(({ name }) => name), targets.flatMap(({ values }) => values)];
  const named = section.joints?.map(String);
  named?.forEach((name, index) => refuseUnknown(['joints', index], name, names));
  poses.forEach(({ values }, index) => {
    for (const name of Object.keys(values)) refuseUnknown(['poses', index, 'values', name], name, valueNames);
  });
  const rows = poses.map(({ body }) => rowOf(body));

  const columnOf = (name: string): number[] =>
    poses.map(({ values }) => (Object.hasOwn(values, name) ? values[name] : 0));
  const varies = (name: string): boolean => most(columnOf(name)) - least(columnOf(name)) > UNCHANGED;
  const chosen = targets.filter(({ name, values }) => named?.includes(name) ?? values.some(varies));
  refuseContradictions(
    rows,
    chosen.flatMap(({ values }) => values.map(columnOf)),
    complain,
  );
  const lesson = lessonOf(rows);
  const fit = fitterFor(lesson);
  const taught = (poses.length > 0 ? chosen : []).map((target) => ({
    ...target,
    outputs: target.values
      .map(columnOf)
      .map((column) => ({ ...fit(column), lowest: least(column), highest: most(column) })),
  }));

  const drives = taught.map(({ name, outputs }): Drive => {
    const parts = outputs.flatMap(({ part, lowest, highest }) => (highest - lowest > UNCHANGED ? PARTS[part] : []));
    const bodyJoints = [...new Set(parts.flatMap((part) => MEASURES[part].joints))];
    return { measure: `${poses.length} example${poses.length === 1 ? '' : 's'}`, bodyJoints, targets: [name] };
  });
  return {
    ...lesson,
    joints: taught.flatMap(({ joint, outputs: [output] }) => (joint < 0 ? [] : [{ joint, output }])),
    bones: taught.flatMap(({ node, outputs }) => (node < 0 ? [] : [{ node, outputs }])),
    rotations: chosen.flatMap(({ node }) => (node < 0 ? [] : [node])),
    drives,
  };
}
