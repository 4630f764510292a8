import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { JOINT, type JointName } from '../../body/joints.js';
import { suggestName } from '../../errors.js';
import type { EulerAxes } from '../../math/euler.js';
import { freeRange } from '../../rig/joint-limits.js';
import type { Rig } from '../../rig/rig.js';
import { within, type Complain } from '../complain.js';
import type { Drive } from '../mapper.js';
import { AXES, type AngleRule, type RotationRule, type RulesSection } from './schema.js';

/** In place of a Body's joint: the world's frame. */
export const WORLD = -1;

/** Seconds over which a relative rule takes up a new neutral pose, so that calibration moves no joint suddenly. */
export const NEUTRAL_SETTLING = 0.3;

/** A joint takes `scale` × a measure + `offset`, kept between `lower` and `upper`. */
export interface Output {
  readonly joint: number;
  readonly scale: number;
  readonly offset: number;
  readonly lower: number;
  readonly upper: number;
}

export interface AnglePlan {
  readonly kind: 'angle';
  /** The Body's joints at the ends of each vector. `from` takes the place of the first. */
  readonly first: readonly number[];
  readonly second: readonly number[];
  /** In the frame of `segment`. */
  readonly from?: ReadonlyVec3;
  readonly about?: ReadonlyVec3;
  readonly segment: number;
  readonly relative: boolean;
  readonly output: Output;
}

export interface RotationPlan {
  readonly kind: 'rotation';
  readonly from: number;
  readonly to: number;
  readonly axes: EulerAxes;
  readonly relative: boolean;
  readonly outputs: readonly (Output | undefined)[];
}

export type RulePlan = AnglePlan | RotationPlan;

const segmentOf = (name: JointName | 'world'): number => (name === 'world' ? WORLD : JOINT[name]);
const spoken = (name: string): string => name.replaceAll('_', ' ');

/** Checks rules against a Rig, and turns their names into indices. */
export function planRules(
  rig: Rig,
  rules: RulesSection,
  complainAboutRules: Complain,
): { rules: RulePlan[]; drives: Drive[] } {
  const names = rig.joints.map((joint) => joint.name);
  const driven = new Set<number>();

  const outputFor = (
    written: string | number,
    scale: number,
    offset: number,
    range: number[] | null | undefined,
    complain: Complain,
  ): Output => {
    const name = String(written);
    const joint = names.indexOf(name);
    if (joint < 0) complain([], `the character has no movable joint "${name}"`, suggestName(name, names));
    const mimic = rig.joints[joint].mimic;
    if (mimic) complain([], `joint "${name}" mimics "${names[mimic.leader]}"`, 'Drive that joint instead.');
    if (driven.has(joint)) complain([], `joint "${name}" is driven twice`, 'Keep one rule for it.');
    driven.add(joint);
    const [least, most] = freeRange(rig, joint);
    const [lower, upper] = [Math.max(least, range?.[0] ?? least), Math.min(most, range?.[1] ?? most)];
    if (lower > upper) {
      complain([], `the range for "${name}" leaves it no value`, `Give [lowest, highest] within ${least} to ${most}.`);
    }
    return { joint, scale, offset, lower, upper };
  };

  const planAngle = (rule: AngleRule, complain: Complain): AnglePlan => {
    const points = rule.angle.map((name) => JOINT[name]);
    const [first, second] = [points.slice(0, 2), points.slice(-2)];
    if (first[0] === first[1] || second[0] === second[1]) {
      complain(['angle'], 'a vector runs from a joint to itself', 'Name different joints.');
    }
    if ((points.length === 2) !== (rule.from !== undefined)) {
      complain(['angle'], 'an angle needs two directions', 'Give three or four joints, or two joints and "from".');
    }
    if (rule.in && !rule.about && !rule.from)
      complain(['in'], '"in" has no use without "about" or "from"', 'Add the axis.');
    return {
      kind: 'angle',
      first,
      second,
      from: rule.from && AXES[rule.from],
      about: rule.about && AXES[rule.about],
      segment: segmentOf(rule.in ?? (rule.from ? 'world' : rule.angle[0])),
      relative: rule.relative ?? false,
      output: outputFor(rule.joint, rule.scale ?? 1, rule.offset ?? 0, rule.range, within(complain, 'joint')),
    };
  };

  const planRotation = (rule: RotationRule, complain: Complain): RotationPlan => {
    const [first, middle, third] = rule.axes.map((name) => AXES[name]);
    if (vec3.dot(first, middle) !== 0 || vec3.dot(middle, third) !== 0) {
      complain(['axes'], 'two neighbouring axes lie along one line', 'Give axes such as [up, left, forward].');
    }
    const pick = (value: number | number[], index: number): number => (Array.isArray(value) ? value[index] : value);
    const outputs = rule.joints.map((name, index) => {
      if (name === null) return undefined;
      const [scale, offset] = [pick(rule.scale ?? 1, index), pick(rule.offset ?? 0, index)];
      return outputFor(name, scale, offset, rule.range?.[index], within(complain, 'joints', index));
    });
    const [from, to] = rule.rotation.map(segmentOf);
    return { kind: 'rotation', from, to, axes: [first, middle, third], relative: rule.relative ?? false, outputs };
  };

  return {
    rules: rules.map((rule, index) =>
      'angle' in rule
        ? planAngle(rule, within(complainAboutRules, index))
        : planRotation(rule, within(complainAboutRules, index)),
    ),
    drives: rules.flatMap(describe),
  };
}

function describe(rule: AngleRule | RotationRule): Drive[] {
  if ('angle' in rule) {
    const [a, b, c, d] = rule.angle.map(spoken);
    const rest = rule.from ? `from ${rule.from}` : rule.angle.length === 3 ? `→ ${c}` : `and ${c} → ${d}`;
    const measure = `angle of ${a} → ${b} ${rest}`;
    return [{ measure, bodyJoints: rule.angle, targets: [String(rule.joint)] }];
  }
  const [from, to] = rule.rotation.map(spoken);
  const bodyJoints = rule.rotation.filter((name) => name !== 'world');
  return rule.joints.flatMap((joint, index) =>
    joint === null
      ? []
      : [{ measure: `turn of ${to} in ${from}, about ${rule.axes[index]}`, bodyJoints, targets: [String(joint)] }],
  );
}
