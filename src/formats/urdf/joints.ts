import type { Element } from '@xmldom/xmldom';
import { suggestName } from '../../errors.js';
import type { Joint } from '../../rig/rig.js';
import { childElement, faultAt, numberOf, requiredAttribute } from '../xml.js';

export function typeOf(joint: Element): string {
  return requiredAttribute(joint, 'type').toLowerCase();
}

function readLimits(joint: Element, name: string): Pick<Joint, 'lower' | 'upper' | 'velocity' | 'acceleration'> {
  const limit = childElement(joint, 'limit');
  // Exporters write 0 or −1 when they know none.
  const [velocity, ...changes] = ['velocity', 'acceleration', 'deceleration'].map(
    (rate) => Math.max(0, numberOf(limit, rate, 0)) || Infinity,
  );
  const acceleration = Math.min(...changes);
  const rates = { velocity, ...(acceleration < Infinity && { acceleration }) };
  if (typeOf(joint) === 'continuous') return { lower: -Infinity, upper: Infinity, ...rates };
  if (!limit) {
    const remedy = 'Add <limit lower="…" upper="…" effort="…" velocity="…"/>.';
    throw faultAt(joint, `${typeOf(joint)} joint "${name}" has no <limit>`, remedy);
  }
  const [lower, upper] = [numberOf(limit, 'lower', 0), numberOf(limit, 'upper', 0)];
  const safety = childElement(joint, 'safety_controller');
  const softLower = Math.max(lower, numberOf(safety, 'soft_lower_limit', lower));
  const softUpper = Math.min(upper, numberOf(safety, 'soft_upper_limit', upper));
  // Soft limits that leave no room were never filled in.
  return softLower < softUpper ? { lower: softLower, upper: softUpper, ...rates } : { lower, upper, ...rates };
}

/** The limits and mimics of the hinges and sliders. A chain of mimics is followed to its first leader. */
export function readJoints(
  movable: readonly { element: Element; node: number }[],
  allJointNames: ReadonlySet<string>,
  warn: (message: string) => void,
): Joint[] {
  const names = movable.map(({ element }) => requiredAttribute(element, 'name'));
  const indices = new Map(names.map((name, index) => [name, index]));
  const tags = movable.map(({ element }) => childElement(element, 'mimic'));

  const mimicOf = (index: number): Joint['mimic'] => {
    let mimic = { leader: index, multiplier: 1, offset: 0 };
    for (let steps = 0, tag = tags[index]; tag; steps++, tag = tags[mimic.leader]) {
      if (steps === movable.length) {
        throw faultAt(tag, `joint "${names[index]}" is in a cycle of mimics`, 'Let one of them move freely.');
      }
      const name = requiredAttribute(tag, 'joint');
      const leader = indices.get(name);
      if (leader === undefined) {
        const cause = `joint "${names[mimic.leader]}" mimics "${name}", which is not a movable joint`;
        if (!allJointNames.has(name)) throw faultAt(tag, cause, suggestName(name, names));
        if (steps === 0) warn(faultAt(tag, cause, 'It is treated as a joint of its own.').message);
        break;
      }
      const offset = mimic.offset + mimic.multiplier * numberOf(tag, 'offset', 0);
      mimic = { leader, multiplier: mimic.multiplier * numberOf(tag, 'multiplier', 1), offset };
    }
    return mimic.leader === index ? undefined : mimic;
  };

  return movable.map(({ element, node }, index) => ({
    name: names[index],
    node,
    ...readLimits(element, names[index]),
    mimic: mimicOf(index),
  }));
}
