import type { Element } from '@xmldom/xmldom';
import { vec3 } from 'gl-matrix';
import { suggestName } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { createRig, NodeKind, type NodeDescription, type Rig } from '../../rig/rig.js';
import { childElement, childElements, faultAt, numbersOf, requiredAttribute } from '../xml.js';
import { readJoints, typeOf } from './joints.js';
import { originOf } from './origin.js';

const KINDS: Readonly<Record<string, NodeKind>> = {
  revolute: NodeKind.hinge,
  continuous: NodeKind.hinge,
  prismatic: NodeKind.slider,
  fixed: NodeKind.fixed,
  floating: NodeKind.free,
  planar: NodeKind.free,
};

export interface UrdfTree {
  readonly rig: Rig;
  /** Each node's <link>. */
  readonly links: readonly Element[];
}

function byName(robot: Element, tag: string): Map<string, Element> {
  const named = new Map<string, Element>();
  for (const element of childElements(robot, tag)) {
    const name = requiredAttribute(element, 'name');
    const first = named.get(name);
    if (first) throw faultAt(element, `${tag} "${name}" is already defined on line ${first.lineNumber}`, 'Rename one.');
    if (named.size === LIMITS.rigNodes) {
      throw faultAt(element, `there are more ${tag}s than the limit of ${LIMITS.rigNodes}`, 'Simplify the robot.');
    }
    named.set(name, element);
  }
  return named;
}

function describeNode(name: string, parent: number, joint: Element | undefined): NodeDescription {
  if (!joint) return { name, parent, kind: NodeKind.fixed };
  const type = typeOf(joint);
  if (!Object.hasOwn(KINDS, type))
    throw faultAt(joint, `"${type}" is no joint type`, suggestName(type, Object.keys(KINDS)));
  const kind = KINDS[type];
  const { position, rotation } = originOf(joint);
  if (kind === NodeKind.fixed) return { name, parent, kind, translation: position, rotation };
  const axis = numbersOf(childElement(joint, 'axis'), 'xyz', [1, 0, 0]);
  if (kind !== NodeKind.free && vec3.length(axis) === 0) {
    throw faultAt(joint, `joint "${joint.getAttribute('name')}" has an axis of zero length`, 'Give it a direction.');
  }
  return { name, parent, kind, translation: position, rotation, axis: vec3.normalize(axis, axis) };
}

/** Checks that a <robot>'s links and joints form one tree, and makes it a Rig with a node for each link. */
export function readTree(robot: Element, warn: (message: string) => void): UrdfTree {
  const links = byName(robot, 'link');
  const joints = byName(robot, 'joint');
  if (links.size === 0)
    throw faultAt(robot, 'the robot has no <link>', 'If this file is included by another, name that one.');

  const linkOf = (joint: Element, role: 'parent' | 'child'): string => {
    const element = childElement(joint, role);
    const jointName = joint.getAttribute('name');
    if (!element) throw faultAt(joint, `joint "${jointName}" has no <${role}>`, `Add <${role} link="…"/>.`);
    const name = requiredAttribute(element, 'link');
    if (links.has(name)) return name;
    const cause = `the ${role} of joint "${jointName}" is link "${name}", which is not defined`;
    throw faultAt(element, cause, suggestName(name, [...links.keys()]));
  };
  const carriers = new Map<string, Element>();
  const children = new Map<string, string[]>([...links.keys()].map((name) => [name, []]));
  for (const [name, joint] of joints) {
    const child = linkOf(joint, 'child');
    const earlier = carriers.get(child)?.getAttribute('name');
    if (earlier) {
      const cause = `link "${child}" is the child of both joint "${earlier}" and joint "${name}"`;
      throw faultAt(joint, cause, 'A URDF is a tree with no loop: give each link one parent.');
    }
    carriers.set(child, joint);
    children.get(linkOf(joint, 'parent'))?.push(child);
  }

  const roots = [...links].filter(([name]) => !carriers.has(name));
  if (roots.length > 1) {
    const cause = `links "${roots[0][0]}" and "${roots[1][0]}" are both roots, as no joint has either as its child`;
    throw faultAt(roots[1][1], cause, 'Connect them with a joint.');
  }
  const nodes: NodeDescription[] = [];
  const waiting = roots.map(([name]) => ({ name, parent: -1 }));
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const parent = nodes.push(describeNode(next.name, next.parent, carriers.get(next.name))) - 1;
    for (const name of children.get(next.name)?.toReversed() ?? []) waiting.push({ name, parent });
  }
  const indices = new Map(nodes.map((node, index) => [node.name, index]));
  for (const [link, joint] of carriers) {
    if (indices.has(link)) continue;
    const cause = `joint "${joint.getAttribute('name')}" is on or below a cycle of joints, so link "${link}" has no path to a root`;
    throw faultAt(joint, cause, 'A URDF is a tree with no loop: remove one joint of the cycle.');
  }

  const movable = [...carriers]
    .map(([link, element]) => ({ element, node: indices.get(link) ?? -1 }))
    .filter(({ node }) => nodes[node].kind === NodeKind.hinge || nodes[node].kind === NodeKind.slider);
  return {
    rig: createRig(nodes, readJoints(movable, new Set(joints.keys()), warn)),
    links: nodes.flatMap((node) => links.get(node.name) ?? []),
  };
}
