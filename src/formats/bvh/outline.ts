import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import type { Tree } from '../../recognise/humanoid/tree.js';
import { newVec3 } from '../../math/vectors.js';
import { NodeKind } from '../../rig/rig.js';
import { decimal } from '../decimal.js';
import type { Motion } from '../motion-writer.js';

/** A joint of the file that is being written. */
export interface OutputJoint {
  /** −1 for a root that only holds several top nodes together. */
  readonly node: number;
  readonly parent: number;
  readonly hasPosition: boolean;
}

export interface Outline {
  /** The HIERARCHY section. */
  readonly text: string;
  /** In the order of the columns. */
  readonly joints: readonly OutputJoint[];
}

/** Deeper joints are indented no further, or a long chain's tabs would outweigh its motion. */
const DEEPEST_INDENT = 32;

/** A glTF's meshes, lights and cameras are nodes too, but no part of its skeleton. */
function skeletonNodes(tree: Tree, { character, channels }: Motion): Set<number> {
  const moving = [...channels.translations, ...channels.rotations];
  if (character.looks.kind !== 'gltf' || moving.length === 0) return new Set(tree.rig.names.keys());
  const highest = moving.filter((node) => !moving.some((other) => tree.isBelow(node, other)));
  return new Set(highest.flatMap((node) => [...tree.path(-1, node), ...tree.below(node)]));
}

/** `offsetOf` gives a node's OFFSET from its parent. */
export function outline(tree: Tree, motion: Motion, offsetOf: (node: number) => ReadonlyVec3): Outline {
  const { rig } = tree;
  const kept = skeletonNodes(tree, motion);
  const lines = ['HIERARCHY'];
  const joints: OutputJoint[] = [];
  const tops = [...kept].filter((node) => rig.parents[node] < 0);
  const childrenOf = (node: number): number[] =>
    node < 0 ? tops : tree.children[node].filter((child) => kept.has(child));
  const isEndSite = (node: number): boolean =>
    motion.character.looks.kind === 'skeleton' && rig.kinds[node] === NodeKind.fixed && childrenOf(node).length === 0;
  const offsetLine = (offset: ReadonlyVec3): string =>
    `OFFSET ${Array.from(offset, (value) => decimal(value)).join(' ')}`;
  let rootName = 'root';
  while (rig.names.includes(rootName)) rootName += '_';

  const pending: ({ node: number; parent: number; depth: number } | string)[] = [
    { node: tops.length === 1 ? tops[0] : -1, parent: -1, depth: 0 },
  ];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'string') {
      lines.push(next);
      continue;
    }
    const { node, parent, depth } = next;
    const indent = '\t'.repeat(Math.min(depth, DEEPEST_INDENT));
    const endSite = (tabs: string, offset: ReadonlyVec3): number =>
      lines.push(`${tabs}End Site`, `${tabs}{`, `${tabs}\t${offsetLine(offset)}`, `${tabs}}`);
    if (node >= 0 && isEndSite(node)) {
      endSite(indent, offsetOf(node));
      continue;
    }
    // Some readers add position channels to the OFFSET and others replace it. With no offset, they agree.
    const travels = parent < 0 || motion.channels.translations.includes(node);
    const hasPosition = travels || rig.kinds[node] === NodeKind.slider;
    const offset = travels ? newVec3() : offsetOf(node);
    const name = node < 0 ? rootName : rig.names[node].replace(/[{};]|[^\S ]/g, '_');
    const channels = hasPosition ? '6 Xposition Yposition Zposition' : '3';
    lines.push(`${indent}${depth === 0 ? 'ROOT' : 'JOINT'} ${name}`, `${indent}{`, `${indent}\t${offsetLine(offset)}`);
    lines.push(`${indent}\tCHANNELS ${channels} Zrotation Xrotation Yrotation`);
    joints.push({ node, parent, hasPosition });
    const children = childrenOf(node);
    if (children.length === 0) endSite(`${indent}\t`, vec3.scale(newVec3(), offset, 0.25));
    pending.push(`${indent}}`, ...children.reverse().map((child) => ({ node: child, parent: node, depth: depth + 1 })));
  }
  return { text: `${lines.join('\n')}\n`, joints };
}
