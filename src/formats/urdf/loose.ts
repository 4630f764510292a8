// Rewrites what other tools accept as the strict URDF that it plainly means, so that ROS is given the same robot.
import type { Element } from '@xmldom/xmldom';
import { quat, vec3 } from 'gl-matrix';
import { LIMITS } from '../../limits.js';
import { best, sum } from '../../math/lists.js';
import { newVec3 } from '../../math/vectors.js';
import { remembered } from '../mesh/mesh.js';
import { childElement, childElements, faultAt, numberOf, numbersOf } from '../xml.js';
import { append, appendJoint, remove, rpyOf, setAttributes } from './elements.js';
import { originOf } from './origin.js';

type Note = (element: Element, cause: string, outcome: string) => void;

const ATTRIBUTES: Readonly<Record<string, readonly string[]>> = {
  limit: ['lower', 'upper', 'effort', 'velocity', 'acceleration', 'deceleration', 'jerk'],
  origin: ['xyz', 'rpy', 'quat_xyzw'],
  axis: ['xyz'],
};
/** ROS refuses an infinite limit, so an open end is written as one that is never reached. */
const FAR: Readonly<Record<string, number | undefined>> = { lower: -LIMITS.coordinate, upper: LIMITS.coordinate };
const INFINITE = /^\s*[-+]?inf(inity)?\s*$/i;

function mendAttributes(element: Element, note: Note): void {
  const known = ATTRIBUTES[element.tagName.toLowerCase()];
  for (const { name, value } of Array.from(element.attributes)) {
    if (known.includes(name) || /^xmlns|:/.test(name)) continue;
    const meant = known.find((other) => other === name.toLowerCase() && !element.hasAttribute(other));
    const outcome = meant
      ? `It is taken as "${meant}".`
      : `It is ignored: <${element.tagName}> takes ${known.join(', ')}.`;
    note(element, `"${name.slice(0, 80)}" in <${element.tagName}> is not understood`, outcome);
    element.removeAttribute(name);
    if (meant) element.setAttribute(meant, value);
  }
  if (!element.hasAttribute('quat_xyzw')) return;
  const rotation = numbersOf(element, 'quat_xyzw', [0, 0, 0, 1]);
  if (quat.length(rotation) === 0) throw faultAt(element, '"quat_xyzw" is all zeros', 'Write "0 0 0 1" for no turn.');
  if (element.hasAttribute('rpy')) note(element, '<origin> has both "rpy" and "quat_xyzw"', '"quat_xyzw" is used.');
  setAttributes(element, { rpy: rpyOf(rotation) }).removeAttribute('quat_xyzw');
}

function mendLimit(joint: Element, type: string, note: Note): void {
  const named = `${type} joint "${joint.getAttribute('name')}"`;
  const [limit, safety] = ['limit', 'safety_controller'].map((tag) => childElement(joint, tag));
  const makeContinuous = (cause: string): void => {
    note(joint, `${named} has ${cause}`, 'It is taken to turn without limit.');
    joint.setAttribute('type', 'continuous');
  };
  if (!limit) return type === 'revolute' ? makeContinuous('no <limit>') : undefined;
  for (const { name, value } of Array.from(safety?.attributes ?? []))
    if (INFINITE.test(value)) safety?.removeAttribute(name);
  const infinite = ATTRIBUTES.limit.filter((name) => INFINITE.test(limit.getAttribute(name) ?? ''));
  for (const name of infinite) setAttributes(limit, { [name]: FAR[name] ?? 0 });
  const [lower, upper] = [numberOf(limit, 'lower', 0), numberOf(limit, 'upper', 0)];
  const openEnds = infinite.filter((name) => name in FAR).length;
  if (openEnds === 2 && type !== 'prismatic') return makeContinuous('infinite limits');
  if (type === 'continuous') return;
  // Bullet writes these for no limits.
  if (type === 'revolute' && lower === 0 && upper === -1) return makeContinuous('limits from 0 to -1');
  if (openEnds > 0) note(limit, `${named} has an infinite limit`, 'That end is left open.');
  if (lower === upper) note(limit, `${named} has a range of zero`, 'It does not move.');
  if (lower <= upper) return;
  note(limit, `the lower limit of ${named} is above its upper limit`, 'They are taken the other way round.');
  setAttributes(limit, { lower: upper, upper: lower });
}

/**
 * Makes a ball joint three hinges, and returns the links between them. The last twists the link about its length, and
 * the middle one, which locks at a right angle, is about x where it can be: limbs swing least to the side.
 */
function splitBall(robot: Element, ball: Element): string[] {
  const [name, limit] = [ball.getAttribute('name'), childElement(ball, 'limit')];
  const [parent, child] = ['parent', 'child'].map((role) => childElement(ball, role)?.getAttribute('link') ?? '');
  const link = childElements(robot, 'link').find((other) => other.getAttribute('name') === child);
  const below = childElements(robot, 'joint').filter(
    (joint) => childElement(joint, 'parent')?.getAttribute('link') === child,
  );
  const ends = [...below, childElement(link, 'inertial')].map((end) => originOf(end).position);
  const along = best([2, 1, 0], (axis) => Math.abs(sum(ends.map((end) => end[axis])))) ?? 2;
  const order = ['yzx', 'zxy', 'yxz'][along].split('');
  const links = [parent, `${child}_${order[0]}`, `${child}_${order[1]}`, child];
  order.forEach((axis, step) => {
    const hinge = appendJoint(robot, `${name}_${axis}`, 'continuous', links.slice(step));
    append(hinge, 'axis', { xyz: ['x', 'y', 'z'].map((other) => Number(other === axis)) });
    if (numberOf(limit, 'lower', 0) < numberOf(limit, 'upper', 0)) hinge.setAttribute('type', 'revolute');
    for (const part of [limit, step === 0 && childElement(ball, 'origin')])
      if (part) hinge.appendChild(part.cloneNode());
    robot.insertBefore(hinge, ball);
    if (step > 0) append(robot, 'link', { name: links[step] });
  });
  remove(ball);
  return links.slice(1, -1);
}

/** Warns once of each kind of looseness. Returns the names of the links that it added. */
export function tighten(robot: Element, warn: (message: string) => void): string[] {
  const notes = new Map<string, string[]>();
  const note: Note = (element, cause, outcome) =>
    remembered(notes, outcome, () => []).push(faultAt(element, cause, outcome).message);
  const joints = childElements(robot, 'joint');
  const shapes = childElements(robot, 'link').flatMap((link) => childElements(link));
  for (const element of [...joints, ...shapes].flatMap((parent) => childElements(parent)))
    if (Object.hasOwn(ATTRIBUTES, element.tagName.toLowerCase())) mendAttributes(element, note);
  const balls = joints.filter((joint) => {
    const type = joint.getAttribute('type')?.trim().toLowerCase() ?? '';
    if (/^(revolute|continuous|prismatic)$/.test(type)) mendLimit(joint, type, note);
    return type === 'spherical' || type === 'ball';
  });
  if (3 * balls.length > LIMITS.solverAxesInAll)
    throw faultAt(
      balls[0],
      `its ball joints make more hinges than the limit of ${LIMITS.solverAxesInAll}`,
      'Simplify it.',
    );
  for (const [first, ...others] of notes.values())
    warn(others.length > 0 ? `${first} The same goes for ${others.length} more.` : first);
  return balls.flatMap((ball) => splitBall(robot, ball));
}

/** ROS has no capsule, so each becomes a cylinder and two balls. */
export function splitCapsules(robot: Element): void {
  for (const capsule of Array.from(robot.getElementsByTagName('capsule'))) {
    const shape = capsule.parentNode?.parentNode as Element | null;
    if (!shape || !/^(visual|collision)$/.test(shape.tagName)) continue;
    const [radius, length] = [numberOf(capsule, 'radius', 0), numberOf(capsule, 'length', 0)];
    const { position, rotation } = originOf(shape);
    for (const end of [0, 1, -1]) {
      const part = append(shape.parentNode as Element, shape.tagName);
      const shift = vec3.transformQuat(newVec3(), [0, 0, (end * length) / 2], rotation);
      append(part, 'origin', { xyz: vec3.add(shift, shift, position), rpy: rpyOf(rotation) });
      append(append(part, 'geometry'), end === 0 ? 'cylinder' : 'sphere', end === 0 ? { radius, length } : { radius });
      for (const material of childElements(shape, 'material')) part.appendChild(material.cloneNode(true));
    }
    remove(shape);
  }
}
