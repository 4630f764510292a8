// Writes the parts of a URDF.
import type { Element } from '@xmldom/xmldom';
import type { ReadonlyQuat } from 'gl-matrix';
import { renamed } from '../xml.js';

export type Attributes = Readonly<Record<string, string | number | Iterable<number>>>;

export function setAttributes(element: Element, attributes: Attributes): Element {
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, typeof value === 'object' ? [...value].join(' ') : String(value));
  return element;
}

/** Appends a new element, which messages place at its parent's line. */
export function append(parent: Element, tag: string, attributes: Attributes = {}): Element {
  return parent.appendChild(setAttributes(renamed(parent, tag), attributes)) as Element;
}

export function remove(element: Element): void {
  element.parentNode?.removeChild(element);
}

export function rpyOf(rotation: ReadonlyQuat): number[] {
  // `toEuler` gives up some accuracy near gimbal lock to keep motion smooth, and robots are often built just there.
  const [x, y, z, w] = rotation;
  const [sum, difference] = [Math.atan2(z + x, w - y), Math.atan2(z - x, w + y)];
  const pitch = 2 * Math.atan2(Math.hypot(w + y, z - x), Math.hypot(w - y, z + x)) - Math.PI / 2;
  return [sum - difference, pitch, sum + difference];
}

/** A joint and its two links' names. */
export function appendJoint(robot: Element, name: string, type: string, [parent, child]: readonly string[]): Element {
  const joint = append(robot, 'joint', { name, type });
  append(joint, 'parent', { link: parent });
  append(joint, 'child', { link: child });
  return joint;
}
