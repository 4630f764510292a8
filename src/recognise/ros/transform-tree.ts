import { quat, vec3 } from 'gl-matrix';
import { newQuat } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { LIMITS } from '../../limits.js';
import { frameName, type TransformStamped } from './messages.js';

export interface RigidTransform {
  readonly position: vec3;
  readonly rotation: quat;
}

interface Edge extends RigidTransform {
  parent: string;
  isStatic: boolean;
}

/** The latest transform of each TF frame, by the frame's name. */
export type TransformTree = Map<string, Edge>;

/** Trackers make up new frames for each new person, so beyond this many the oldest moving frame is forgotten. */
const MOST_FRAMES = 10_000;

export function newTransform(): RigidTransform {
  return { position: newVec3(), rotation: newQuat() };
}

export function setTransform(tree: TransformTree, message: TransformStamped, isStatic: boolean): void {
  const child = frameName(message.child_frame_id);
  let edge = tree.get(child);
  if (!edge) {
    if (tree.size >= MOST_FRAMES) forgetOldest(tree);
    tree.set(child, (edge = { ...newTransform(), parent: '', isStatic }));
  }
  const { translation, rotation } = message.transform;
  edge.parent = frameName(message.header.frame_id);
  edge.isStatic = isStatic;
  vec3.set(edge.position, translation.x, translation.y, translation.z);
  const length = quat.length(quat.set(edge.rotation, rotation.x, rotation.y, rotation.z, rotation.w));
  // Some trackers send zeros or NaN for a rotation that they lack.
  if (length > 1e-6 && length < Infinity) quat.scale(edge.rotation, edge.rotation, 1 / length);
  else quat.identity(edge.rotation);
}

function forgetOldest(tree: TransformTree): void {
  const [first] = tree.keys();
  for (const [name, edge] of tree) if (!edge.isStatic) return void tree.delete(name);
  tree.delete(first);
}

/** Places a frame in the root of its tree, and returns that root; or nothing if the frames form a loop. */
export function placeInRoot(out: RigidTransform, tree: TransformTree, frame: string): string | undefined {
  vec3.zero(out.position);
  quat.identity(out.rotation);
  let root = frame;
  for (let depth = 0; depth < LIMITS.nestingDepth; depth++) {
    const edge = tree.get(root);
    if (!edge) return root;
    vec3.add(out.position, vec3.transformQuat(out.position, out.position, edge.rotation), edge.position);
    quat.multiply(out.rotation, edge.rotation, out.rotation);
    root = edge.parent;
  }
  return undefined;
}
